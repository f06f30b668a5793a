// One reader for each kind of file. Each throws `ImportError`.
#pragma once

#include "tools/map/level.hpp"

namespace riposte::maps {

Level read_obj(const ImportOptions& options);
Level read_gltf(const ImportOptions& options);
/// A PNG, or raw samples. It leaves out points where the ground is even.
Level read_heightmap(const ImportOptions& options, bool is_png);

/// Closed outlines on the ground, in millimetres.
struct TiledPlan {
  std::vector<Position> bounds;
  std::vector<std::vector<Position>> walls;
};

TiledPlan read_tiled(const ImportOptions& options);

struct TiledLevel {
  Level ground;  ///< What the walls leave free.
  Level walls;
};

TiledLevel extrude(const TiledPlan& plan, Length height);

}  // namespace riposte::maps
