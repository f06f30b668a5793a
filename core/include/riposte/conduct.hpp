// How a game scores the things that only a cheat does often.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "riposte/units.hpp"

namespace riposte {

enum class Offence : std::uint8_t {
  speed,      ///< A claimed move or a stride that it had not earned.
  climb,      ///< The same, up or down.
  wall,       ///< A claimed move or hit through a wall.
  reach,      ///< A claimed hit beyond the tolerance, or a cast from far out of range.
  cooldown,   ///< A cast that was too early even to be queued.
  backtrack,  ///< A claimed moment that is older than its link can explain.
  replay,     ///< An input or a claimed hit that had been sent before.
  authority,  ///< An input for an entity, or a kind of movement, that is not the client's.
  flood,      ///< Inputs past a player's budget of results and journal bytes.
};

inline constexpr std::size_t offence_count = 9;

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Offence offence);

/// What a score can set off, as it rises past each threshold.
enum class Alarm : std::uint8_t { log, warn, kick };

[[nodiscard]] std::string_view name_of(Alarm alarm);

struct Conduct {
  /// What each offence adds to the score. An impatient player's client sends early casts too.
  std::array<double, offence_count> weights{2, 2, 3, 2, 0.05, 2, 3, 3, 1};
  Duration half_life{20'000};
  std::array<std::optional<double>, 3> thresholds{10, 20, std::nullopt};  ///< By alarm.
  /// Claimed moves and hits are recorded as offences but accepted, and nobody is kicked.
  bool observe_only = false;

  Duration move_burst{750};  ///< How much walking a claimed move can have saved up.
  Length hit_tolerance{250};
  Duration hit_window{250};  ///< How long after a strike its hits can be claimed.
};

}  // namespace riposte
