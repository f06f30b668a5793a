// A player's way round tests/data/yard.toml, which meets every kind of ground there.
#pragma once

#include "riposte/client/session.hpp"
#include "support/files.hpp"
#include "support/yard.hpp"

namespace riposte::test {

inline std::shared_ptr<const Game> yard_game(std::shared_ptr<const Map> map) {
  return game_on(std::move(map), contents_of(source_file("tests/data/yard.toml")));
}

struct TourLeg {
  double column = 0;
  double row = 0;
  int ticks = 0;        ///< It stands for what is left of them.
  int jumping = 0;      ///< For how many of the first it holds `jump`.
  bool diving = false;  ///< For the rest.
};

inline constexpr std::array<TourLeg, 14> walking_tour{{
    {2.5, 1.4, 44},      // Up the slope.
    {4.5, 1.6, 44},      // Over the bridge.
    {4.4, 3.4, 40},      // Down the stairs.
    {3.5, 3.2, 20},      //
    {3.4, 0.5, 56, 50},  // Under the bridge, against its underside.
    {0.5, 0.6, 60, 30},  // Under the raised wall.
    {0.6, 1.5, 20},      //
    {2.5, 1.5, 40, 1},   // A jump that lands on the slope.
    {2.4, 3.6, 44},      // Off the ledge.
    {1.5, 4.6, 24},      // Along the block's side.
    {1.5, 4.6, 30, 1},   // On to it.
    {3.1, 4.5, 40},      // Off it.
    {3.5, 4.5, 30, 1},   // On to the low wall.
    {6.5, 5.2, 60},      // Off it, and along the outer wall.
}};

inline constexpr std::array<TourLeg, 7> flying_tour{{
    {2.5, 1.5, 14},             // Into the slope.
    {3.5, 1.5, 56, 26},         // Over the bridge.
    {3.5, 1.5, 12, 0, true},    // Down on to it.
    {3.5, 2.6, 40, 0, true},    // Off it, to the ground.
    {3.5, 1.5, 20},             //
    {3.0, 1.3, 30, 30},         // Into its underside, and the platform's side.
    {3.7, -1.5, 70, 45, true},  // Into the outer wall.
}};

/// Empty once the tour is over.
inline std::optional<client::Input> tour_input(std::span<const TourLeg> tour, int tick,
                                               Position at) {
  for (const TourLeg& leg : tour) {
    if (tick >= leg.ticks) {
      tick -= leg.ticks;
      continue;
    }
    const Position goal = yard_point(leg.column, leg.row);
    client::Input input{.face = bearing(at, goal),
                        .jump = tick < leg.jumping,
                        .dive = leg.diving && tick >= leg.jumping};
    if (std::hypot((goal.x - at.x).count, (goal.z - at.z).count) > 200)
      input.walk = bearing(at, goal);
    return input;
  }
  return std::nullopt;
}

}  // namespace riposte::test
