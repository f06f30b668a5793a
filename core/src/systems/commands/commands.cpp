#include "systems/commands/commands.hpp"

#include "base/match.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/ai/npcs.hpp"
#include "systems/anticheat/claimed_moves.hpp"
#include "systems/anticheat/score.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/channels.hpp"
#include "systems/commands/actions.hpp"
#include "systems/commands/direct_hits.hpp"
#include "systems/commands/relations.hpp"
#include "systems/movement/journeys.hpp"
#include "systems/movement/motion.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/spawns/life.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

MaybeRefusal begin_epoch(const NewEpoch& command, State& state) {
  const std::uint64_t first = std::uint64_t{command.epoch} << 32U;
  state.entities.skip_ids_to(first);
  state.last_hazard = std::max(state.last_hazard, first);
  return {};
}

void drop_plans(const Entity& entity, const Step& step) {
  halt(entity, step);
  if (step.lists().directed.contains(entity)) heed_order(entity, step);
}

/// Walking cancels a cast that needs its caster still.
void start_walking(Entity& entity, std::optional<Angle> direction, Step& step) {
  drop_plans(entity, step);
  if (step.scripts != nullptr && direction) note_move_order(entity, *direction, step);
  const CastState* cast = step.entities.cast_of(entity);
  if (cast != nullptr && step.game[cast->skill()].footing == Footing::still) cancel(entity, step);
}

std::optional<Angle> toward(Position goal, const Entity& entity, const Step& step) {
  return is_over(step.pose(entity).at, goal) ? std::nullopt
                                             : std::optional(bearing(step.pose(entity).at, goal));
}

bool moves_by(Movement movement, const Entity& entity, const Step& step) {
  return step.game[entity.archetype].movement == movement;
}

MaybeRefusal obey(const ClaimMove& command, Entity& entity, Step& step) {
  if (!moves_by(Movement::claimed, entity, step)) {
    record_offence(entity, Offence::authority, 0, step);
    return Refusal::wrong_movement;
  }
  const Position before = step.pose(entity).at;
  const MaybeRefusal refusal = take_claimed_move(command, entity, step);
  if (step.pose(entity).at == before) return refusal;
  // It can walk on while it waits to be told a path.
  const Journey asked = step.entities.details[entity].journey;
  start_walking(entity, std::nullopt, step);
  if (asked.asked) step.entities.details.edit(entity).journey = asked;
  return refusal;
}

MaybeRefusal obey(const Move& command, Entity& entity, Step& step) {
  if (!moves_by(Movement::backend, entity, step)) return Refusal::wrong_movement;
  if (!step.terrain.in_bounds(command.pose.at)) return Refusal::out_of_world;
  step.pose(entity).yaw = normalized(command.pose.yaw);
  move_to(entity, command.pose.at, step);
  return {};
}

MaybeRefusal obey(const Pardon& /*command*/, Entity& entity, Step& step) {
  step.entities.details.edit(entity).displaced = step.now();
  return {};
}

MaybeRefusal obey(const Accuse& command, Entity& entity, Step& step) {
  if (index_of(command.offence) >= offence_count) return Refusal::bad_value;
  record_offence(entity, command.offence, 0, step);
  return {};
}

MaybeRefusal obey(const RaiseScore& command, Entity& entity, Step& step) {
  const bool is_score = 0 <= command.score && command.score <= max_number;
  if (!is_score || command.ago < Tick{}) return Refusal::bad_value;
  raise_score(entity, command.score, command.ago, step);
  return {};
}

MaybeRefusal obey(const Despawn& /*command*/, Entity& entity, Step& step) {
  remove_entity(entity, step);
  return {};
}

MaybeRefusal obey(const Walk& command, Entity& entity, Step& step) {
  if (!command.direction) {
    drop_plans(entity, step);
    return {};
  }
  if (!moves_by(Movement::simulated, entity, step)) return Refusal::wrong_movement;
  start_walking(entity, command.direction, step);
  step.entities.heading[entity] = heading_of(*command.direction);
  return {};
}

MaybeRefusal obey(const Stride& command, Entity& entity, Step& step) {
  if (!moves_by(Movement::simulated, entity, step))
    return command.direction ? Refusal::wrong_movement : MaybeRefusal{};
  if (std::ssize(step.entities.strides[entity]) > step.entities.saved_strides[entity]) {
    record_offence(entity, Offence::speed,
                   static_cast<double>(step.entities.speed[entity].count) / step.game.tick_rate,
                   step);
    return Refusal::too_fast;
  }
  if (command.direction || command.jump || command.dive) {
    start_walking(entity, command.direction, step);
  } else {
    step.entities.heading[entity] = {};
  }
  step.entities.strides[entity].push_back(
      {command.direction ? heading_of(*command.direction) : Heading{}, command.jump, command.dive});
  step.lists().moving.insert(entity);
  return {};
}

MaybeRefusal obey(const Route& command, Entity& entity, Step& step) {
  if (!moves_by(Movement::simulated, entity, step)) return Refusal::wrong_movement;
  if (command.waypoints.size() > max_waypoints) return Refusal::bad_value;
  const auto on_map = [&](GroundPoint point) {
    return step.terrain.in_bounds({point.x, {}, point.z});
  };
  if (!std::ranges::all_of(command.waypoints, on_map)) return Refusal::out_of_world;
  const GroundPoint first = command.waypoints.empty() ? GroundPoint{} : command.waypoints.front();
  start_walking(
      entity,
      command.waypoints.empty() ? std::nullopt : toward({first.x, {}, first.z}, entity, step),
      step);
  set_route(entity, command.waypoints, step);
  return {};
}

MaybeRefusal obey(const GoTo& command, Entity& entity, Step& step) {
  if (moves_by(Movement::backend, entity, step)) return Refusal::wrong_movement;
  if (!entity.alive()) return Refusal::dead;
  if (!in_world(command.at)) return Refusal::out_of_world;
  if (moves_by(Movement::simulated, entity, step))
    start_walking(entity, toward(command.at, entity, step), step);
  ask_for_path(entity, Purpose::order, command.at, step);
  return {};
}

MaybeRefusal obey(const Jump& /*command*/, Entity& entity, Step& step) {
  if (!moves_by(Movement::simulated, entity, step)) return Refusal::wrong_movement;
  const CastState* cast = step.entities.cast_of(entity);
  if (!entity.able(step.now()) || (entity.traits & (stalling | bit_of(Trait::root))) != 0 ||
      step.entities.details[entity].forced_move.left > Tick{} ||
      (cast != nullptr && step.game[cast->skill()].footing != Footing::free))
    return {};
  const Locomotion locomotion = step.locomotion(entity);
  Kinematics body = locomotion.begin(step.pose(entity).at, step.entities.details[entity].fall.rise);
  locomotion.jump(body);
  Fall& fall = step.entities.details.edit(entity).fall;
  fall = {body.rise, fall.patience, locomotion.falls()};
  step.lists().moving.insert(entity);
  return {};
}

MaybeRefusal obey(const Attack& command, Entity& entity, Step& step) {
  if (!moves_by(Movement::simulated, entity, step)) return Refusal::wrong_movement;
  if (!entity.alive()) return Refusal::dead;
  const Entity* target = step.living(command.target);
  if (target == nullptr || hidden_from(entity, *target, step)) return Refusal::no_target;
  const SkillId attack = attack_for(entity, *target, step);
  if (attack == no_skill) return Refusal::wrong_target;
  // An NPC's march goes on after the fight.
  entity.npc ? halt(entity, step) : drop_plans(entity, step);
  order_attack(entity, {command.target, attack, true}, step);
  return {};
}

MaybeRefusal obey(const AttackMove& command, Entity& entity, Step& step) {
  if (!moves_by(Movement::simulated, entity, step)) return Refusal::wrong_movement;
  if (!entity.alive()) return Refusal::dead;
  if (command.waypoints.size() > max_waypoints ||
      command.waypoints.size() < (command.patrol ? 2U : 1U))
    return Refusal::bad_value;
  if (!std::ranges::all_of(command.waypoints, [](Position at) { return in_world(at); }))
    return Refusal::out_of_world;
  start_walking(entity, toward(command.waypoints.front(), entity, step), step);
  give_up(entity, step);
  set_march(entity, {command.waypoints, command.patrol}, step);
  return {};
}

MaybeRefusal obey(const Signal& command, Entity& entity, Step& step) {
  if (command.text.size() > max_signal) return Refusal::bad_value;
  if (!step.wants(Hook::on_message)) return {};
  Occurrence occurrence = about(Hook::on_message, entity);
  occurrence.event.value = command.text;
  step.scripts->notify(occurrence, &entity, step);
  return {};
}

MaybeRefusal obey(const Cancel& /*command*/, Entity& entity, Step& step) {
  if (step.lists().directed.contains(entity)) drop_plans(entity, step);
  give_up(entity, step);
  drop_queued(entity, Refusal::replaced, step);
  return cancel(entity, step) ? MaybeRefusal{} : Refusal::busy;
}

MaybeRefusal obey(const Face& command, Entity& entity, Step& step) {
  turn_to(entity, command.yaw, step);
  return {};
}

MaybeRefusal obey(const Guard& command, Entity& entity, Step& step) {
  const std::optional<GuardRules>& rules = step.game[entity.archetype].guard;
  if (!rules) return command.raised ? Refusal::cannot_guard : MaybeRefusal{};
  const std::optional<Tick> last_parry = step.entities.details[entity].parry_began;
  const bool rested =
      !last_parry || *last_parry + step.game.ticks(rules->parry_cooldown) <= step.now();
  if (command.raised && !entity.guard_held && rested)
    step.entities.details.edit(entity).parry_began = step.now();
  entity.guard_held = command.raised;
  step.lists().changed.insert(entity);
  return {};
}

template <class Kind, class... Kinds>
constexpr bool is_among = (std::is_same_v<Kind, Kinds> || ...);

template <class Kind>
MaybeRefusal dispatch(const Kind& command, Step& step) {
  Entity* entity = step.entities.find(command.entity);
  if (entity == nullptr) return Refusal::unknown_entity;
  // A client sends some of these on every tick, and needs no answer to each.
  if constexpr (is_among<Kind, Stride, Face, ClaimMove>) {
    if (entity->compelled()) return {};
  } else if constexpr (is_among<Kind, Walk, Route, GoTo, Jump, Attack, AttackMove, Cancel, Guard>) {
    if (entity->compelled()) return Refusal::controlled;
  }
  return obey(command, *entity, step);
}

/// A room's players each send one on every tick.
void prefetch_if_stride(const Command& command, const Entities& entities) {
  const auto* stride = std::get_if<Stride>(&command);
  if (stride == nullptr || entities.slots().empty()) return;
  const Slot slot = entities.likely_slot(stride->entity);
  entities.details.prefetch(slot, Details::walking_bytes);
  prefetch_line(entities.strides[slot].data());
}

}  // namespace

MaybeRefusal obey_at_once(const Command& command, Step& step) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) -> MaybeRefusal {
        if constexpr (is_among<Kind, Spawn, Cast, ClaimHits, DealDamage, GiveHealing, SetWall,
                               NewEpoch, Withdraw, Import>) {
          return Refusal::bad_value;
        } else if constexpr (std::is_same_v<Kind, SetRelation>) {
          return set_relation(kind, step);
        } else {
          return dispatch(kind, step);
        }
      },
      command);
}

void accept(std::span<const Command> commands, HitCollector& collector, Rounds& rounds,
            Deferred& deferred) {
  Step& step = collector.step;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    if (constexpr std::size_t lead = 16; index + lead < commands.size())
      prefetch_if_stride(commands[index + lead], step.entities);
    // A command can name an entity that an earlier one has spawned.
    if (!deferred.spawns.empty() && !std::holds_alternative<Spawn>(commands[index]))
      spawn_queued(deferred.spawns, step);
    const MaybeRefusal refusal = match(
        commands[index],
        [&](const Spawn& command) {
          deferred.spawns.push_back({command, index});
          return MaybeRefusal{};
        },
        [&](const Cast& command) {
          deferred.casts.push_back(&command);
          return MaybeRefusal{};
        },
        [&](const ClaimHits& command) {
          if (command.targets.size() > max_claimed_targets) return MaybeRefusal{Refusal::bad_value};
          deferred.claims.push_back(&command);
          return MaybeRefusal{};
        },
        [&](const DealDamage& command) { return deal(command, collector, rounds); },
        [&](const GiveHealing& command) { return deal(command, collector, rounds); },
        [](const SetWall& /*done_already*/) { return MaybeRefusal{}; },
        [](const Withdraw& /*done_already*/) { return MaybeRefusal{}; },
        [&](const Import& /*command*/) {
          deferred.imports.push_back(index);
          return MaybeRefusal{};
        },
        [&](const SetRelation& command) { return set_relation(command, step); },
        [&](const NewEpoch& command) { return begin_epoch(command, step.state); },
        [&](const auto& command) { return dispatch(command, step); });
    if (refusal) step.events.emplace_back(CommandRefused{index, *refusal});
  }
  step.entities.attackers.reset();
  end_settled_fights(step);
}

}  // namespace riposte
