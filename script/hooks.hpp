// The handlers' names, and the groups of them that share an owner or an event's fields.
#pragma once

#include <array>
#include <string_view>

#include "riposte/script.hpp"

namespace riposte::script {

/// In the order of their enumerators.
inline constexpr std::array<std::string_view, hook_count> hook_names{
    "on_cast",       "on_strike",     "on_interrupt", "before_hit", "on_hit",      "on_miss",
    "on_help",       "before_struck", "before_hurt",  "on_hurt",    "before_heal", "before_death",
    "on_death",      "on_kill",       "on_spawn",     "on_add",     "on_pulse",    "on_end",
    "on_enter",      "on_exit",       "on_start",     "on_message", "on_timer",    "on_think",
    "choose_target", "choose_skill",  "on_reset"};

/// One bit for each.
using HookSet = std::uint32_t;

template <Hook... members>
inline constexpr HookSet hooks =
    (HookSet{0} | ... | (HookSet{1} << static_cast<unsigned>(members)));
constexpr bool holds(HookSet set, Hook hook) {
  return (set >> static_cast<unsigned>(hook) & 1U) != 0;
}

inline constexpr HookSet every_hook = ~HookSet{0};
inline constexpr HookSet cast_hooks = hooks<Hook::on_cast, Hook::on_strike, Hook::on_interrupt>;
inline constexpr HookSet attacker_hooks = hooks<Hook::before_hit, Hook::on_hit, Hook::on_miss>;
inline constexpr HookSet strike_hooks = attacker_hooks | hooks<Hook::on_help, Hook::before_struck>;
inline constexpr HookSet hurt_hooks = hooks<Hook::before_hurt, Hook::on_hurt>;
inline constexpr HookSet death_hooks = hooks<Hook::before_death, Hook::on_death, Hook::on_kill>;
inline constexpr HookSet hit_hooks =
    strike_hooks | hurt_hooks | death_hooks | hooks<Hook::before_heal>;
inline constexpr HookSet contact_hooks = hooks<Hook::on_enter, Hook::on_exit>;
/// Those that an entity's statuses, its archetype and the room can all have.
inline constexpr HookSet unit_hooks =
    cast_hooks | hit_hooks |
    hooks<Hook::on_spawn, Hook::on_message, Hook::on_think, Hook::choose_target, Hook::choose_skill,
          Hook::on_reset>;

}  // namespace riposte::script
