#include "systems/commands/relations.hpp"

#include <algorithm>

#include "systems/ai/attack_orders.hpp"
#include "systems/casts/aim.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

bool is_name(std::string_view name) { return !name.empty() && name.size() <= max_group_name; }

void note_change(const Step& step) {
  step.entities.note_relations();
  step.entities.relations_changed = true;
}

Affiliation& edit_affiliation(const Entity& entity, const Step& step) {
  note_change(step);
  return step.entities.details.edit(entity).extras.edit().affiliation;
}

/// Without the one that is about to be replaced, and those with entities that have left.
std::vector<OwnRelation> other_relations(const Entity& entity, const RelationSide& other,
                                         const Step& step) {
  std::vector<OwnRelation> kept = step.entities.details[entity].extras->affiliation.relations;
  std::erase_if(kept, [&](const OwnRelation& relation) {
    const auto* id = std::get_if<EntityId>(&relation.other);
    return relation.other == other || (id != nullptr && step.entities.find(*id) == nullptr);
  });
  return kept;
}

MaybeRefusal relate_groups(const std::string& a, const std::string& b, std::optional<Stance> stance,
                           const Step& step) {
  std::vector<GroupRelation>& relations = step.state.group_relations;
  const GroupRelation relation{std::min(a, b), std::max(a, b), stance.value_or(Stance{})};
  auto place = std::ranges::lower_bound(relations, relation.key(), {}, &GroupRelation::key);
  if (place != relations.end() && place->key() == relation.key()) place = relations.erase(place);
  if (stance && relations.size() >= max_group_relations) return Refusal::world_full;
  if (stance) relations.insert(place, relation);
  note_change(step);
  return {};
}

}  // namespace

MaybeRefusal obey(const JoinGroup& command, Entity& entity, Step& step) {
  if (!is_name(command.group)) return Refusal::bad_value;
  std::vector<std::string>& groups = edit_affiliation(entity, step).groups;
  const auto place = std::ranges::lower_bound(groups, command.group);
  if (place != groups.end() && *place == command.group) return {};
  if (groups.size() >= max_groups) return Refusal::world_full;
  groups.insert(place, command.group);
  return {};
}

MaybeRefusal obey(const LeaveGroup& command, Entity& entity, Step& step) {
  if (!is_name(command.group)) return Refusal::bad_value;
  std::erase(edit_affiliation(entity, step).groups, command.group);
  return {};
}

MaybeRefusal set_relation(const SetRelation& command, Step& step) {
  const auto& [first, second, stance] = command;
  if (stance > Stance::friendly) return Refusal::bad_value;

  std::vector<std::pair<const Entity*, std::vector<OwnRelation>>> holders;
  for (const auto& [side, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    if (const auto* name = std::get_if<std::string>(side)) {
      if (!is_name(*name)) return Refusal::bad_value;
      continue;
    }
    const Entity* entity = step.entities.find(std::get<EntityId>(*side));
    if (entity == nullptr) return Refusal::unknown_entity;
    if (first == second) return Refusal::bad_value;
    std::vector<OwnRelation> relations = other_relations(*entity, *other, step);
    if (stance) relations.push_back({*other, *stance});
    if (relations.size() > max_own_relations) return Refusal::world_full;
    holders.emplace_back(entity, std::move(relations));
  }
  if (holders.empty())
    return relate_groups(std::get<std::string>(first), std::get<std::string>(second), stance, step);
  for (auto& [entity, relations] : holders)
    edit_affiliation(*entity, step).relations = std::move(relations);
  return {};
}

void end_settled_fights(const Step& step) {
  if (!std::exchange(step.entities.relations_changed, false)) return;
  for (const Slot slot : step.lists().with_orders) {
    const Entity& entity = step.entities[slot];
    const AttackOrder order = step.entities.attack_order[slot];
    const Entity* target = step.living(order.target);
    if (target == nullptr) continue;
    const bool goes_on = order.skill == no_skill
                             ? step.state.stance(entity, *target) == Stance::hostile
                             : can_affect(step.game[order.skill], entity, *target, step.state);
    if (!goes_on) give_up(entity, step);
  }
}

}  // namespace riposte
