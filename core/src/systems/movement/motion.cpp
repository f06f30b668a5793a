#include "systems/movement/motion.hpp"

namespace riposte {

void place(Entity& entity, Pose where, const Step& step) {
  Entities& entities = step.entities;
  where.at = step.locomotion(entity).placed_at(where.at).value_or(where.at);
  entities.pose[entity] = entities.pose_before[entity] = {where.at, normalized(where.yaw)};
  entities.remainder[entity] = {};
  entities.turning_to[entity].reset();
  Details& details = entities.details.edit(entity);
  entity.placed = details.displaced = step.now();
  details.move_budget.assign({});
  details.forced_move = {};
  details.fall = {.loose = step.locomotion(entity).falls()};
  if (step.game[entity.archetype].movement == Movement::claimed && step.locomotion(entity).falls())
    details.airtime.edit() = {where.at.y, step.now()};
  if (step.game.gravity > Speed{}) entities.lists.moving.insert(entity);
  entities.lists.changed.insert(entity);
  entities.lists.sight_changed.insert(entity);
}

void move_to(Entity& entity, Position where, const Step& step) {
  if (length(offset(step.entities.pose_before[entity].at, where)) > real(max_reach))
    place(entity, {where, step.pose(entity).yaw}, step);
  step.pose(entity).at = where;
  step.lists().sight_changed.insert(entity);
}

void turn_to(const Entity& entity, Angle yaw, const Step& step) {
  step.entities.turning_to[entity] = normalized(yaw);
  step.lists().moving.insert(entity);
}

void set_route(const Entity& entity, std::vector<GroundPoint> waypoints, const Step& step) {
  step.entities.details.edit(entity).route = std::move(waypoints);
  step.lists().moving.insert(entity);
}

void force_move(const Entity& entity, ForcedMove move, const Step& step) {
  step.entities.details.edit(entity).forced_move = move;
  step.lists().moving.insert(entity);
}

void end_dash(const Entity& entity, const Step& step) {
  if (step.entities.details[entity].forced_move.own) force_move(entity, {}, step);
}

void halt(const Entity& entity, const Step& step) {
  Entities& entities = step.entities;
  entities.heading[entity] = {};
  const bool chases = entities.attack_order[entity].chases;
  if (has_route(entity, step) || (chases && entities.details[entity].journey != Journey{})) {
    Details& details = entities.details.edit(entity);
    details.route.clear();
    details.journey = {};
  }
  if (chases) entities.attack_order[entity] = {};
}

void order_attack(const Entity& entity, AttackOrder order, const Step& step) {
  step.entities.attack_order[entity] = order;
  step.lists().with_orders.insert(entity);
  if (auto& attackers = step.entities.attackers) attackers->emplace(order.target, entity.slot);
}

void give_up(const Entity& entity, const Step& step) {
  if (step.entities.attack_order[entity].chases) halt(entity, step);
  step.entities.attack_order[entity] = {};
}

void end_attacks_on(EntityId target, const Step& step) {
  Entities& entities = step.entities;
  const bool known = entities.attackers.has_value();
  auto& attackers = entities.attackers ? *entities.attackers : entities.attackers.emplace();
  if (!known) {
    for (const Slot slot : entities.lists.with_orders) {
      if (const EntityId aim = entities.attack_order[slot].target; aim != EntityId::none)
        attackers.emplace(aim, slot);
    }
  }
  for (auto [attacker, end] = attackers.equal_range(target); attacker != end; ++attacker) {
    const Slot slot = attacker->second;
    if (entities.attack_order[slot].target == target) give_up(entities[slot], step);
  }
  attackers.erase(target);
}

}  // namespace riposte
