#include "riposte/events.hpp"

namespace riposte {

std::string_view name_of(Refusal refusal) {
  switch (refusal) {
    case Refusal::unknown_entity: return "unknown_entity";
    case Refusal::dead: return "dead";
    case Refusal::staggered: return "staggered";
    case Refusal::guarding: return "guarding";
    case Refusal::busy: return "busy";
    case Refusal::unknown_skill: return "unknown_skill";
    case Refusal::cooldown: return "cooldown";
    case Refusal::wrong_aim: return "wrong_aim";
    case Refusal::no_target: return "no_target";
    case Refusal::wrong_target: return "wrong_target";
    case Refusal::out_of_range: return "out_of_range";
    case Refusal::out_of_world: return "out_of_world";
    case Refusal::unknown_archetype: return "unknown_archetype";
    case Refusal::unknown_team: return "unknown_team";
    case Refusal::unknown_collider: return "unknown_collider";
    case Refusal::cannot_guard: return "cannot_guard";
    case Refusal::world_full: return "world_full";
    case Refusal::stunned: return "stunned";
    case Refusal::silenced: return "silenced";
    case Refusal::rooted: return "rooted";
    case Refusal::global_cooldown: return "global_cooldown";
    case Refusal::no_resource: return "no_resource";
    case Refusal::too_close: return "too_close";
    case Refusal::not_facing: return "not_facing";
    case Refusal::blocked: return "blocked";
    case Refusal::no_combo: return "no_combo";
    case Refusal::replaced: return "replaced";
    case Refusal::too_deep: return "too_deep";
    case Refusal::bad_value: return "bad_value";
    case Refusal::too_fast: return "too_fast";
    case Refusal::wrong_movement: return "wrong_movement";
    case Refusal::no_strike: return "no_strike";
    case Refusal::already_hit: return "already_hit";
    case Refusal::alive: return "alive";
    case Refusal::paused: return "paused";
    case Refusal::unknown_wall: return "unknown_wall";
    case Refusal::too_many_hits: return "too_many_hits";
    case Refusal::too_many_contacts: return "too_many_contacts";
    case Refusal::disarmed: return "disarmed";
    case Refusal::controlled: return "controlled";
    case Refusal::not_allowed: return "not_allowed";
  }
  return "unknown";  // A client can hear of a reason that is newer than itself.
}

std::string_view name_of(Alarm alarm) {
  constexpr std::array<std::string_view, 3> names{"log", "warn", "kick"};
  const auto index = static_cast<std::size_t>(alarm);
  return index < names.size() ? names.at(index) : "unknown";
}

std::string_view name_of(Offence offence) {
  constexpr std::array<std::string_view, offence_count> names{
      "speed", "climb", "wall", "reach", "cooldown", "backtrack", "replay", "authority", "flood"};
  return static_cast<std::size_t>(offence) < names.size() ? names[static_cast<std::size_t>(offence)]
                                                          : "unknown";
}

std::string_view name_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::landed: return "landed";
    case Outcome::guarded: return "guarded";
    case Outcome::already_dead: return "already_dead";
    case Outcome::parried: return "parried";
    case Outcome::immune: return "immune";
    case Outcome::evaded: return "evaded";
  }
  return "unknown";
}

}  // namespace riposte
