// Detour, as the peer for paths, on the floors of one of our maps.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "riposte/map.hpp"

class dtNavMesh;       // NOLINT(readability-identifier-naming)
class dtNavMeshQuery;  // NOLINT(readability-identifier-naming)

namespace riposte::bench {

class DetourPaths {
 public:
  /// Its polygons have at most six corners, so larger floors are split. It throws if they do not
  /// fit one tile.
  explicit DetourPaths(const Map& map);

  /// The length along the level, in millimetres. Empty if it does not get there.
  std::optional<double> find(Position from, Position to);

 private:
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  std::vector<unsigned int> corridor_ = std::vector<unsigned int>(8192);
  std::vector<float> points_ = std::vector<float>(3 * corridor_.size());
};

}  // namespace riposte::bench
