#include "bench/countryside.hpp"

#include <map>

#include "geometry/space.hpp"
#include "riposte/map_data.hpp"
#include "support/files.hpp"
#include "tools/map/import.hpp"

namespace riposte::bench {
namespace {

double share_drawn(Random& random) { return static_cast<double>(random.next() % 1'000'000) / 1e6; }

double hill_at(double x, double z) {
  return (3 * std::sin(x / 23) * std::cos(z / 31)) + std::sin((x + z) / 11);
}

/// As OBJ, with indices that count back from the latest point.
std::string countryside_level() {
  std::string level;
  const auto add_point = [&](double x, double y, double z) {
    level += fmt::format("v {:.3f} {:.3f} {:.3f}\n", x, y, z);
  };
  for (int x = -250; x < 250; x += 4) {
    for (int z = -250; z < 250; z += 4) {
      for (const auto& [east, north] : {std::pair(x, z), {x, z + 4}, {x + 4, z + 4}, {x + 4, z}})
        add_point(east, hill_at(east, north), north);
      level += "f -4 -3 -2\nf -4 -2 -1\n";
    }
  }
  Random random{1};
  for (int block = 0; block < 1000; ++block) {
    const Vec center{(share_drawn(random) * 480) - 240, (share_drawn(random) * 480) - 240};
    const Vec half{0.5 + (share_drawn(random) * 5.5), 0.5 + (share_drawn(random) * 2.5)};
    const Rotation turn = rotation(Angle(static_cast<std::int32_t>(random.next() % 36'000)));
    for (const double above : {-4, 5}) {
      for (const Vec sign : {Vec{-1, -1}, {-1, 1}, {1, 1}, {1, -1}}) {
        const Vec corner = center + turn.to_world({sign.x * half.x, sign.z * half.z});
        add_point(corner.x, hill_at(center.x, center.z) + above, corner.z);
      }
    }
    level +=
        "f -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\nf -5 -6 -7 "
        "-8\n";
  }
  return level;
}

}  // namespace

std::shared_ptr<const Map> countryside() {
  static const auto map = [] {
    test::Folder folder;
    return maps::import_map({.file = folder.write("level.obj", countryside_level())}).value().map;
  }();
  return map;
}

PlaceDrawer::PlaceDrawer(const Map& map) {
  const MapData& data = data_of(map);
  const std::vector<std::uint32_t> islands = islands_of(map);
  std::map<std::uint32_t, int> sizes;
  for (const std::uint32_t island : islands) ++sizes[island];
  const std::uint32_t largest =
      std::ranges::max_element(sizes, {}, [](auto size) { return size.second; })->first;
  double area = 0;
  for (std::size_t floor = 0; floor < islands.size(); ++floor) {
    if (islands[floor] != largest) continue;
    for (const auto [a, b, c] : data.floors[floor].surface) {
      triangles_.push_back({data.points[a], data.points[b], data.points[c]});
      area += cross(offset(data.points[a], data.points[b]), offset(data.points[a], data.points[c]));
      area_so_far_.push_back(area);
    }
  }
}

Position PlaceDrawer::draw(Random& random) const {
  const auto found =
      std::ranges::lower_bound(area_so_far_, share_drawn(random) * area_so_far_.back());
  const auto [a, b, c] = triangles_[static_cast<std::size_t>(found - area_so_far_.begin())];
  const auto [low, high] = std::minmax({share_drawn(random), share_drawn(random)});
  return shifted3(a, (offset3(a, b) * low) + (offset3(a, c) * (high - low)));
}

}  // namespace riposte::bench
