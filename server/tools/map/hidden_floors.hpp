// Removes the floors that a bake finds where no player is meant to be.
#pragma once

#include "tools/map/face_index.hpp"

namespace riposte::maps {

/// Those are the islands inside closed solids, and on the backs of ceilings. One that has a spawn
/// point is kept. It gives the number removed, less the slivers far above all else, which go too.
std::size_t remove_hidden_islands(const FaceIndex& solids, std::span<const Position> spawns,
                                  MapData& map);

}  // namespace riposte::maps
