// Finds a level's floors with Recast. Nothing is taken off their borders for a walker's radius, so
// that one map serves walkers of every size.
#pragma once

#include "tools/map/face_index.hpp"
#include "tools/map/voxels.hpp"

namespace riposte::maps {

/// Adds floors and their points to the map.
void add_baked_floors(Voxels& voxels, const FaceIndex& solids, const ImportOptions& options,
                      MapData& map);

}  // namespace riposte::maps
