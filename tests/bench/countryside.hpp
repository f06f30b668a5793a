// A level for the benchmarks of paths and chases, imported as a studio's would be.
#pragma once

#include <array>
#include <vector>

#include "base/random.hpp"
#include "riposte/map.hpp"

namespace riposte::bench {

/// 500 m square round the origin: hills, and 1,000 rocks and houses of 1 to 12 m. It is made once.
std::shared_ptr<const Map> countryside();

/// Draws places evenly from the floors of a map's largest island.
class PlaceDrawer {
 public:
  explicit PlaceDrawer(const Map& map);
  Position draw(Random& random) const;

 private:
  std::vector<std::array<Position, 3>> triangles_;
  std::vector<double> area_so_far_;
};

}  // namespace riposte::bench
