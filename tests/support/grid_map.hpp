// Makes a map of square cells. It needs no Recast, so its bytes are the same everywhere.
#pragma once

#include <functional>
#include <memory>

#include "riposte/game.hpp"

namespace riposte::test {

/// It is centred on the origin. Cells and corners count from its least x and z.
struct GridLevel {
  int cells = 0;  ///< Along each side.
  Length side = 1_m;
  /// Such a cell has no floor, and has walls of 4 m round it.
  std::function<bool(int x, int z)> blocked = [](int, int) { return false; };
  std::function<Length(int x, int z)> height = [](int, int) { return Length{}; };

  [[nodiscard]] Position corner(int x, int z) const;
  /// It is false outside the level.
  [[nodiscard]] bool is_open(int x, int z) const;
  [[nodiscard]] bool is_open(Position at) const;
};

std::shared_ptr<const Map> grid_map(const GridLevel& level);

/// Slopes of one in four, up to 1 m.
Length rolling_height(int x, int z);

/// The game of that text on that map. The text must set `gravity`.
std::shared_ptr<const Game> game_on(std::shared_ptr<const Map> map, std::string_view toml,
                                    std::vector<Link> links = {});

}  // namespace riposte::test
