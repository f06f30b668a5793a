#include "support/grid_map.hpp"

#include "riposte/map_data.hpp"
#include "support/arena.hpp"

namespace riposte::test {

Position GridLevel::corner(int x, int z) const {
  const auto place = [&](int index) { return Length(((2 * index) - cells) * side.count / 2); };
  return {place(x), height(x, z), place(z)};
}

bool GridLevel::is_open(int x, int z) const {
  return std::min(x, z) >= 0 && std::max(x, z) < cells && !blocked(x, z);
}

bool GridLevel::is_open(Position at) const {
  const Position least = corner(0, 0);
  return at.x >= least.x && at.z >= least.z &&
         is_open((at.x - least.x).count / side.count, (at.z - least.z).count / side.count);
}

std::shared_ptr<const Map> grid_map(const GridLevel& level) {
  MapData data{.step = 0.4_m};
  const int across = level.cells + 1;
  for (const Length above : {0_m, 4_m}) {
    for (int i = 0; i < across * across; ++i) {
      data.points.push_back(level.corner(i % across, i / across));
      data.points.back().y += above;
    }
  }
  const auto point = [&](int x, int z) { return static_cast<PointIndex>((z * across) + x); };
  const PointIndex top = point(0, across);
  for (int i = 0; i < level.cells * level.cells; ++i) {
    const int x = i % level.cells;
    const int z = i / level.cells;
    if (!level.is_open(x, z)) continue;
    const std::vector corners{point(x, z), point(x + 1, z), point(x + 1, z + 1), point(x, z + 1)};
    const Floor& floor = data.floors.emplace_back(Floor{
        corners, {{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}}});
    data.solids.insert(data.solids.end(), floor.surface.begin(), floor.surface.end());
    const std::array beyond{level.is_open(x, z - 1), level.is_open(x + 1, z),
                            level.is_open(x, z + 1), level.is_open(x - 1, z)};
    for (std::size_t edge = 0; edge < 4; ++edge) {
      if (beyond.at(edge)) continue;
      const PointIndex from = corners[edge];
      const PointIndex to = corners[(edge + 1) % 4];
      data.edges.push_back({from, to, {}, unbounded_height});
      data.solids.insert(data.solids.end(), {{from, to, to + top}, {from, to + top, from + top}});
    }
  }
  return Map::decode(encode_map(data)).value();
}

Length rolling_height(int x, int z) {
  const auto wave = [](int index) { return std::abs((index % 8) - 4); };
  return Length(250 * std::min(wave(x), wave(z)));
}

std::shared_ptr<const Game> game_on(std::shared_ptr<const Map> map, std::string_view toml,
                                    std::vector<Link> links) {
  Game game = *game_of(toml);
  game.map = std::move(map);
  game.links = std::move(links);
  return std::make_shared<const Game>(std::move(game));
}

}  // namespace riposte::test
