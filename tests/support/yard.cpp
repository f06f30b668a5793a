#include "support/yard.hpp"

#include <algorithm>

namespace riposte::test {
namespace {

using TileKind = YardTile::Kind;
using TileCorners = std::array<Position, 4>;

constexpr int yard_tiles = 6;
constexpr int yard_treads = 10;
constexpr Length bridge_thickness{300};
constexpr Length yard_wall_height = 12_m;

TileCorners corners_of_tile(const YardTile& tile) {
  const auto corner = [&](int column, int row) {
    const bool far = (tile.kind == TileKind::slope && column == 1) ||
                     (tile.kind == TileKind::stairs && row == 1);
    return yard_point(tile.column + column, tile.row + row, far ? tile.far : tile.height);
  };
  return {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
}

Position at_height(Position point, Length y) { return {point.x, y, point.z}; }

class YardBuilder {
 public:
  explicit YardBuilder(std::span<const YardTile> listed) : tiles_(listed.begin(), listed.end()) {
    for (int i = 0; i < yard_tiles * yard_tiles; ++i) {
      if (find(i % yard_tiles, i / yard_tiles, false) == nullptr)
        tiles_.push_back({i % yard_tiles, i / yard_tiles});
    }
  }

  MapData build() {
    for (const YardTile& tile : tiles_) {
      add_floor(tile);
      for (std::size_t side = 0; side < 4; ++side) add_side(tile, side);
    }
    return data_;
  }

 private:
  [[nodiscard]] const YardTile* find(int column, int row, bool bridge) const {
    const auto found = std::ranges::find_if(tiles_, [&](const YardTile& tile) {
      return tile.column == column && tile.row == row && (tile.kind == TileKind::bridge) == bridge;
    });
    return found == tiles_.end() ? nullptr : &*found;
  }

  PointIndex index_of(Position point) {
    const auto index = std::ranges::find(data_.points, point) - data_.points.begin();
    if (index == std::ssize(data_.points)) data_.points.push_back(point);
    return static_cast<PointIndex>(index);
  }

  void add_quad(const TileCorners& quad, std::vector<MapFace>& faces) {
    faces.push_back({index_of(quad[0]), index_of(quad[1]), index_of(quad[2])});
    faces.push_back({index_of(quad[0]), index_of(quad[2]), index_of(quad[3])});
  }

  void add_treads(const YardTile& tile, Floor& floor) {
    const auto point = [&](int column, int edge, int tread) {
      return yard_point(tile.column + column, tile.row + (1.0 * edge / yard_treads),
                        tile.height + ((tile.far - tile.height) * tread / yard_treads));
    };
    for (int i = 0; i < yard_treads; ++i) {
      add_quad({point(0, i, i), point(1, i, i), point(1, i + 1, i), point(0, i + 1, i)},
               floor.surface);
      add_quad(
          {point(0, i + 1, i), point(1, i + 1, i), point(1, i + 1, i + 1), point(0, i + 1, i + 1)},
          data_.solids);
    }
  }

  void add_floor(const YardTile& tile) {
    Floor floor;
    TileCorners corners = corners_of_tile(tile);
    for (const Position corner : corners) floor.corners.push_back(index_of(corner));
    if (tile.kind == TileKind::stairs) {
      add_treads(tile, floor);
    } else {
      add_quad(corners, floor.surface);
    }
    data_.solids.insert(data_.solids.end(), floor.surface.begin(), floor.surface.end());
    if (tile.kind == TileKind::bridge) {
      for (Position& corner : corners) corner.y -= bridge_thickness;
      add_quad(corners, data_.solids);
    } else if (const YardTile* over = find(tile.column, tile.row, true)) {
      floor.headroom = metres(over->height - tile.height) - bridge_thickness;
    }
    data_.floors.push_back(floor);
  }

  /// Unless it joins another tile, it is a ledge or the foot of a wall.
  void add_side(const YardTile& tile, std::size_t side) {
    constexpr std::array<std::pair<int, int>, 4> ways{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
    const Position from = corners_of_tile(tile).at(side);
    const Position to = corners_of_tile(tile).at((side + 1) % 4);
    Length from_top = yard_wall_height;
    Length to_top = yard_wall_height;
    for (const bool bridge : {true, false}) {
      const YardTile* next =
          find(tile.column + ways.at(side).first, tile.row + ways.at(side).second, bridge);
      if (next == nullptr) continue;
      from_top = corners_of_tile(*next).at((side + 3) % 4).y;
      to_top = corners_of_tile(*next).at((side + 2) % 4).y;
      if (from_top == from.y && to_top == to.y) return;
    }
    const Length high = std::max({from_top - from.y, to_top - to.y, Length{}});
    data_.edges.push_back({index_of(from), index_of(to), {}, high});
    if (high > Length{})
      add_quad({from, to, at_height(to, to_top), at_height(from, from_top)}, data_.solids);
  }

  std::vector<YardTile> tiles_;
  MapData data_{.step = Length{400}, .lip = Length{200}};
};

}  // namespace

Position yard_point(double column, double row, double height) {
  return {metres((4 * column) + (0.3 * row) - 12), metres(height),
          metres((4 * row) - (0.2 * column) - 12)};
}

MapData tiled_map(std::span<const YardTile> tiles) { return YardBuilder(tiles).build(); }

MapData yard_map() {
  return tiled_map(std::array<YardTile, 6>{{{1, 1, 0, TileKind::slope, 2.6},
                                            {2, 1, 2.6},
                                            {3, 1, 2.6, TileKind::bridge},
                                            {4, 1, 2.6},
                                            {4, 2, 2.6, TileKind::stairs, 0},
                                            {1, 4, 0.8}}});
}

std::shared_ptr<const Map> map_of(const MapData& data) {
  return Map::decode(encode_map(data)).value();
}

}  // namespace riposte::test
