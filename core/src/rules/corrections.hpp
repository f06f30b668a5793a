// The corrections that have changed results, and which of them a world follows. Code keeps the old
// behaviour beside the new, so that a journal replays under the rules that it was recorded by.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace riposte {

/// A place in the table below.
enum class Correction : std::uint8_t {
  status_end_is_bounded,
  pulse_pushes_from_caster,
  targets_need_sight,
  npcs_need_sight,
  crowds_are_bounded,
  wall_tops_are_clear,
  walls_have_history,
  ranges_count_height,
  chases_use_paths,
  walkers_pass_each_other,
  routes_keep_pace,
  times_do_not_drift,
  amounts_do_not_drift,
  attacks_follow_their_speed,
  stacks_keep_their_pulse,
  channels_turn,
  idle_pulses_are_silent,
  attacks_change_target,
};

struct CorrectionEntry {
  std::string_view name;      ///< As docs/compatibility.md lists it.
  std::uint32_t version = 0;  ///< The rules version that brought it.
  /// Whether `game.rules` can hold it off. It cannot for one that mends a leak or sets a limit.
  bool pinnable = true;
};

inline constexpr std::array correction_table{
    CorrectionEntry{"status_end_is_bounded", 2, false},
    CorrectionEntry{"pulse_pushes_from_caster", 2},
    CorrectionEntry{"targets_need_sight", 2, false},
    CorrectionEntry{"npcs_need_sight", 2},
    CorrectionEntry{"crowds_are_bounded", 2, false},
    CorrectionEntry{"wall_tops_are_clear", 2},
    CorrectionEntry{"walls_have_history", 2},
    CorrectionEntry{"ranges_count_height", 2},
    CorrectionEntry{"chases_use_paths", 2},
    CorrectionEntry{"walkers_pass_each_other", 2},
    CorrectionEntry{"routes_keep_pace", 2},
    CorrectionEntry{"times_do_not_drift", 2},
    CorrectionEntry{"amounts_do_not_drift", 2},
    CorrectionEntry{"attacks_follow_their_speed", 2},
    CorrectionEntry{"stacks_keep_their_pulse", 2},
    CorrectionEntry{"channels_turn", 2},
    CorrectionEntry{"idle_pulses_are_silent", 2},
    CorrectionEntry{"attacks_change_target", 2},
};

struct Corrections {
  std::uint32_t version = 0;  ///< Today's, unless older ticks are being replayed.
  std::optional<int> pinned;  ///< By the game.

  [[nodiscard]] constexpr bool has(Correction correction) const {
    const CorrectionEntry& entry = correction_table.at(static_cast<std::size_t>(correction));
    return entry.version <= version &&
           (!entry.pinnable || !pinned || std::cmp_less_equal(entry.version, *pinned));
  }
};

}  // namespace riposte
