#include "systems/ai/npcs.hpp"

#include "systems/ai/attack_orders.hpp"
#include "systems/ai/chase.hpp"
#include "systems/ai/marches.hpp"
#include "systems/ai/threat.hpp"
#include "systems/casts/aim.hpp"
#include "systems/movement/motion.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/statuses/statuses.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

const NpcMemory& memory_of(const Entity& npc, const Step& step) {
  return *step.entities.details[npc].memory;
}
NpcMemory& edit_memory(const Entity& npc, const Step& step) {
  return step.entities.details.edit(npc).memory.edit();
}

bool has_own_behaviour(const Entity& entity, const Step& step) {
  return entity.npc && step.game[entity.archetype].behaviour;
}

/// Where a target that has just gone out of sight stood when its pursuer last looked.
std::optional<Position> last_seen(const Entity* target, const Entity& npc, Tick last_tick,
                                  const Step& step) {
  if (target == nullptr || target->born > last_tick || is_undetected(npc, *target, step) ||
      target->has(Trait::untargetable))
    return std::nullopt;
  return HistoryFrame(step.history.poses(), last_tick).start_pose(target->slot).at;
}

/// One with no behaviour of its own uses only its attacks.
void engage(const Entity& npc, const Entity& enemy, const Step& step) {
  const SkillId attack = has_own_behaviour(npc, step) ? no_skill : attack_for(npc, enemy, step);
  if (attack == no_skill && !has_own_behaviour(npc, step)) return;
  if (has_route(npc, step) || step.entities.attack_order[npc].target != EntityId::none)
    halt(npc, step);
  order_attack(npc, {enemy.id, attack, true}, step);
  if (!step.lists().directed.contains(npc)) return;
  NpcMemory& memory = edit_memory(npc, step);
  memory.engaged = true;
  memory.heading_on = false;
  memory.withdrawing = false;
  if (is_marching(memory) && !memory.anchor) memory.anchor = step.pose(npc).at;
  add_threat(npc, enemy, 0, step);
}

bool is_idle(const Entity& npc, const Step& step) {
  const NpcMemory& memory = memory_of(npc, step);
  return npc.alive() && !npc.compelled() &&
         step.entities.attack_order[npc].target == EntityId::none && !memory.taken_over &&
         !memory.withdrawing;
}

/// Those who come call nobody else.
void call_allies(const Entity& npc, Length range, const Entity& enemy, const Step& step) {
  if (range == Length{} || (npc.team == TeamId::none && step.entities.teams_decide)) return;
  SimdBuffer<std::uint32_t> near;
  find_near(step.pose(npc).at, range, step.rules, step.history.at({step.history.poses().newest()}),
            near);
  std::ranges::sort(near);
  for (const Slot slot : near) {
    const Entity& ally = step.entities[slot];
    const std::optional<Behaviour>& behaviour = step.game[ally.archetype].behaviour;
    if (ally.npc && behaviour && behaviour->assist > Length{} &&
        step.state.stance(npc, ally) == Stance::friendly && is_idle(ally, step) &&
        step.distance(step.pose(npc).at, step.pose(ally).at) <= real(range) &&
        can_fight(ally, enemy, step))
      engage(ally, enemy, step);
  }
}

/// One tick's thinking of one NPC. It borrows all that it is given.
class NpcDecision {
 public:
  NpcDecision(Entity& npc, const Behaviour& behaviour, EnemySearch& enemies,
              std::vector<Slot>& resetting, const Step& step)
      : npc_(npc),
        behaviour_(behaviour),
        enemies_(enemies),
        resetting_(resetting),
        step_(step),
        directed_(step.lists().directed.contains(npc)),
        home_(home_of(npc, step)) {}

  void run() {
    const bool waited = std::exchange(order().distant, false);
    if (directed_ && is_occupied()) return;
    const Entity* target = step_.living(order().target);
    const bool had_target = order().target != EntityId::none;
    if (target != nullptr && !target->has(Trait::untargetable) &&
        !hidden_from(npc_, *target, step_)) {
      if (fights_on(*target)) return;
    } else if (had_target) {
      lose(target, waited);
    }
    // On its way home, it takes no notice of passers-by.
    const bool searching = has_route(npc_, step_) && is_searching(npc_, home_, step_);
    if (has_route(npc_, step_) && !searching && !(directed_ && is_roaming(npc_, step_))) return;
    if (directed_ && (memory_of(npc_, step_).withdrawing || (!had_target && !is_turn()))) return;
    if (const Entity* enemy = step_.living(choice())) {
      engage(npc_, *enemy, step_);
      call_allies(npc_, behaviour_.assist, *enemy, step_);
    } else if (directed_ && !searching) {
      roam(npc_, behaviour_, step_);
    }
  }

 private:
  [[nodiscard]] AttackOrder& order() const { return step_.entities.attack_order[npc_]; }
  [[nodiscard]] bool is_turn() const { return is_turn_of(npc_.slot, step_); }

  /// With getting back, with a script's plan, or with an order.
  bool is_occupied() {
    if (memory_of(npc_, step_).withdrawing) {
      if (has_route(npc_, step_)) return true;
      edit_memory(npc_, step_).withdrawing = false;
      if (behaviour_.resets) resetting_.push_back(npc_.slot);
    }
    if (is_turn() && step_.wants(Hook::on_think)) {
      Occurrence occurrence = about(Hook::on_think, npc_);
      occurrence.event.target = order().target;
      step_.scripts->consult(occurrence, &npc_, step_);
      if (const bool taken = occurrence.event.decision.taken_over;
          taken != memory_of(npc_, step_).taken_over)
        edit_memory(npc_, step_).taken_over = taken;
    }
    const NpcMemory& memory = memory_of(npc_, step_);
    if (memory.taken_over) return true;
    if (order().target != EntityId::none) {
      if (!memory.engaged) edit_memory(npc_, step_).engaged = true;
      return false;
    }
    if (memory.ordered && (step_.entities.heading[npc_] != Heading{} ||
                           (has_route(npc_, step_) && !is_roaming(npc_, step_)) ||
                           step_.now() < *memory.ordered + Tick(step_.game.tick_rate / 2)))
      return true;
    // Its search has ended, or something else has ended its fight.
    if (memory.engaged && !is_searching(npc_, home_, step_) && choice() == EntityId::none) {
      withdraw(npc_, behaviour_, std::nullopt, resetting_, step_);
      return true;
    }
    return false;
  }

  /// Says whether it is done for this tick.
  bool fights_on(const Entity& target) {
    const bool strayed = step_.distance(home_, step_.pose(npc_).at) > real(behaviour_.leash) &&
                         step_.entities.speed[npc_] != Speed{};
    const bool escaped =
        step_.entities.speed[npc_] == Speed{} &&
        (range_to(step_.entities.body(target), step_.pose(npc_).at) > real(behaviour_.aggro) ||
         !in_view(npc_, target, step_));
    if (strayed || escaped) {
      halt(npc_, step_);
      if (strayed) withdraw(npc_, behaviour_, std::nullopt, resetting_, step_);
      if (escaped && behaviour_.threat) set_threat(npc_, target.id, 0, step_);
      return false;
    }
    if (!directed_ || !is_turn()) return true;
    const EntityId best = let_scripts_choose(npc_, greatest_threat(npc_, target.id, step_), step_);
    if (const Entity* other = step_.living(best); other == nullptr) {
      halt(npc_, step_);
    } else if (other != &target) {
      engage(npc_, *other, step_);
    }
    return true;
  }

  /// Its target has died, left or gone out of sight.
  void lose(const Entity* target, bool waited) {
    halt(npc_, step_);
    if (directed_) give_up(npc_, step_);
    if (choice() != EntityId::none || (step_.entities.speed[npc_] == Speed{} && !directed_)) return;
    const auto lost =
        last_seen(target, npc_, step_.now() - Tick(waited ? ticks_between_turns : 1), step_);
    const bool worth_it = lost && step_.distance(home_, *lost) <= real(behaviour_.leash) &&
                          step_.entities.speed[npc_] != Speed{};
    if (directed_ && is_roamer(npc_, step_)) {
      end_fight(npc_, step_);
    } else {
      withdraw(npc_, behaviour_, worth_it ? lost : std::nullopt, resetting_, step_);
    }
  }

  /// The enemy that it would turn on now.
  EntityId choice() {
    if (choice_) return *choice_;
    const bool chases = step_.entities.speed[npc_] != Speed{};
    EntityId enemy =
        behaviour_.threat && chases ? greatest_threat(npc_, EntityId::none, step_) : EntityId::none;
    for (const Tags tags : behaviour_.priorities) {
      if (enemy == EntityId::none) enemy = enemies_.nearest(npc_, behaviour_.aggro, tags);
    }
    if (enemy == EntityId::none) enemy = enemies_.nearest(npc_, behaviour_.aggro);
    return choice_.emplace(directed_ ? let_scripts_choose(npc_, enemy, step_) : enemy);
  }

  Entity& npc_;
  const Behaviour& behaviour_;
  EnemySearch& enemies_;
  std::vector<Slot>& resetting_;
  const Step& step_;
  bool directed_;
  Position home_;
  std::optional<EntityId> choice_;
};

}  // namespace

const Behaviour* behaviour_of(const Entity& entity, const Step& step) {
  static const Behaviour borrowed{.aggro = 8_m, .leash = 20_m};
  if (const std::optional<Behaviour>& own = step.game[entity.archetype].behaviour;
      entity.npc && own)
    return &*own;
  return step.lists().directed.contains(entity) ? &borrowed : nullptr;
}

void think(Entity& npc, const Behaviour& behaviour, EnemySearch& enemies,
           std::vector<Slot>& resetting, const Step& step) {
  NpcDecision(npc, behaviour, enemies, resetting, step).run();
}

void withdraw(const Entity& npc, const Behaviour& behaviour, std::optional<Position> by,
              std::vector<Slot>& resetting, const Step& step) {
  const Position home = home_of(npc, step);
  if (!step.lists().directed.contains(npc) || by) {
    send_home(npc, home, by, step);
    return;
  }
  const bool roams = is_roamer(npc, step);
  end_fight(npc, step);
  if (step.entities.speed[npc] != Speed{})
    roams ? march_to(npc, home, step) : send_home(npc, home, std::nullopt, step);
  edit_memory(npc, step).withdrawing = true;
  if (behaviour.resets) resetting.push_back(npc.slot);
  if (step.wants(Hook::on_reset)) step.scripts->notify(about(Hook::on_reset, npc), &npc, step);
}

void reset(Entity& npc, Step& step) {
  end_statuses(npc, step, [&](const StatusInstance& held) {
    return held.source.cast.caster != EntityId::none &&
           step.state.stance(held.source.cast.caster, held.source.team, npc) != Stance::friendly;
  });
  npc.health = max_health;  // Settling brings it down to its greatest.
  step.lists().rescaling.erase(npc);
  settle(npc, step);
  step.state.assists.set_attackers(npc.slot, {});
}

void provoke(const Entity& npc, const Entity& attacker, Health damage, const Step& step) {
  const Behaviour* behaviour = behaviour_of(npc, step);
  if (behaviour == nullptr) return;
  if (behaviour->threat) add_threat(npc, attacker, static_cast<double>(damage.count), step);
  if (step.entities.attack_order[npc].target != EntityId::none || npc.compelled()) return;
  if (step.lists().directed.contains(npc)) {
    const NpcMemory& memory = memory_of(npc, step);
    if (memory.taken_over || (memory.withdrawing && behaviour->resets) ||
        (memory.ordered && has_route(npc, step)))
      return;
    // One that picks by priority or by script does so on its next turn, among all that it sees.
    const bool picks = !behaviour->priorities.empty() || step.wants(Hook::choose_target);
    if (picks &&
        range_to(step.entities.body(attacker), step.pose(npc).at) <= real(behaviour->aggro))
      return;
  }
  if (!can_fight(npc, attacker, step)) return;
  halt(npc, step);
  engage(npc, attacker, step);
  call_allies(npc, behaviour->assist, attacker, step);
}

EntityId let_scripts_choose(const Entity& npc, EntityId target, const Step& step) {
  if (!step.wants(Hook::choose_target)) return target;
  Occurrence occurrence = about(Hook::choose_target, npc);
  occurrence.event.decision.target = target;
  step.scripts->consult(occurrence, &npc, step);
  const Entity* chosen = step.living(occurrence.event.decision.target);
  if (chosen == nullptr) return EntityId::none;
  return chosen != &npc && !chosen->has(Trait::untargetable) && !hidden_from(npc, *chosen, step)
             ? chosen->id
             : target;
}

void set_march(const Entity& entity, March march, const Step& step) {
  if (!march.waypoints.empty() || !step.entities.details[entity].memory.untouched()) {
    NpcMemory& memory = edit_memory(entity, step);
    memory.march = std::move(march);
    memory.next = 0;
    memory.heading_on = false;
    memory.anchor.reset();
    memory.ordered.reset();
  }
  step.entities.relist(entity);
  if (!step.lists().directed.contains(entity)) step.entities.details.edit(entity).memory = {};
}

void heed_order(const Entity& entity, const Step& step) {
  set_march(entity, {}, step);
  if (!step.lists().directed.contains(entity)) return;
  NpcMemory& memory = edit_memory(entity, step);
  memory.ordered = step.now();
  memory.engaged = false;
}

void forget_fight(const Entity& entity, const Step& step) {
  March march = entity.npc ? memory_of(entity, step).march : March{};
  step.entities.details.edit(entity).memory = {};
  set_march(entity, std::move(march), step);
}

}  // namespace riposte
