// How far back a cast may look. A lag is in 256ths of a tick.
#pragma once

#include <algorithm>
#include <cstdint>

#include "riposte/commands.hpp"

namespace riposte {

/// More than this is the client's own doing: it can fill its queue by sending early.
inline constexpr Duration max_queueing{150};

/// Rounded up.
inline std::int64_t lag_of(Duration time, const Game& game) {
  return ((time.count() * game.tick_rate * parts_of_tick) + 999) / 1000;
}

inline std::int64_t most_lag(Duration cap, Duration round_trip, Duration queueing,
                             const Game& game) {
  if (cap == Duration{}) return 0;
  return lag_of(std::clamp(round_trip, Duration{}, cap) + game.interpolation_delay +
                    std::clamp(queueing, Duration{}, max_queueing),
                game);
}

/// The ticks that history must hold, with one more for a sweep to start from.
inline Tick history_depth(const Game& game) {
  Duration cap = game.max_rewind;
  for (const Skill& skill : game.skills) cap = std::max(cap, skill.max_rewind.value_or(cap));
  const std::int64_t rewound =
      (most_lag(cap, cap, max_queueing, game) + parts_of_tick - 1) / parts_of_tick;
  return std::max(game.ticks(game.history), Tick(rewound + 1));
}

inline std::int64_t lag_asked(const Rewind& rewind, Tick now) {
  return ((now - std::clamp(rewind.claimed.tick, Tick{}, now)).count * parts_of_tick) -
         rewind.claimed.fraction;
}

/// The milliseconds by which a claim is older than even an uncapped link and a slow clock explain.
inline double backtrack_of(const Rewind& rewind, Tick now, const Game& game) {
  constexpr Duration slow_clock{300};
  const double asked = static_cast<double>(lag_asked(rewind, now)) * 1000 /
                       static_cast<double>(game.tick_rate * parts_of_tick);
  return asked - static_cast<double>(std::max(rewind.round_trip, rewind.behind).count()) -
         static_cast<double>(rewind.queueing.count()) -
         static_cast<double>((game.interpolation_delay + slow_clock).count());
}

/// What the claim asks for, as far as its link explains it. A claim of the future gets the present.
inline std::int64_t grant_lag(const Rewind& rewind, const Skill& skill, Tick now,
                              const Game& game) {
  return std::clamp<std::int64_t>(lag_asked(rewind, now), 0,
                                  most_lag(skill.max_rewind.value_or(game.max_rewind),
                                           rewind.round_trip, rewind.queueing, game));
}

}  // namespace riposte
