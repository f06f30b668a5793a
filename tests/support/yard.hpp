// Small maps that tests make from square tiles, so that they need no importer.
#pragma once

#include <span>

#include "riposte/map_data.hpp"
#include "support/arena.hpp"
#include "support/grid_map.hpp"

namespace riposte::test {

/// One square of a grid, 4 m wide. Heights are in metres.
struct YardTile {
  enum class Kind : std::uint8_t {
    level,
    slope,   ///< From `height` to `far`, towards the next column.
    stairs,  ///< The same, towards the next row.
    bridge,  ///< Over another tile.
  };

  int column = 0;
  int row = 0;
  double height = 0;
  Kind kind = Kind::level;
  double far = 0;
};

/// The grid is skewed, so that no edge runs along an axis. A tile's middle is at + 0.5.
Position yard_point(double column, double row, double height = 0);
/// Six tiles by six, walled in. Those that are not listed are level, at a height of 0.
MapData tiled_map(std::span<const YardTile> tiles);
/// In row 1 a slope, a platform, a bridge and a platform, from which stairs lead down row 2. There
/// is a block that can be jumped on to in row 4.
MapData yard_map();

std::shared_ptr<const Map> map_of(const MapData& data);

}  // namespace riposte::test
