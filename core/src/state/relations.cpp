#include "state/relations.hpp"

#include <algorithm>

#include "state/state.hpp"

namespace riposte {
namespace {

using MaybeStance = std::optional<Stance>;

/// Of several that apply, the least friendly holds.
void lower_to(MaybeStance& stance, MaybeStance other) {
  if (other) stance = std::min(*other, stance.value_or(*other));
}

void for_each_name(const Affiliate& affiliate, const auto& visit) {
  if (!affiliate.team.empty()) visit(affiliate.team);
  for (const std::string& group : affiliate.affiliation.groups) visit(group);
}

MaybeStance between_entities(const Affiliate& a, const Affiliate& b) {
  for (const auto& [other, stance] : a.affiliation.relations) {
    if (const auto* id = std::get_if<EntityId>(&other); id != nullptr && *id == b.id) return stance;
  }
  return std::nullopt;
}

MaybeStance toward_groups_of(const Affiliate& a, const Affiliate& b) {
  MaybeStance found;
  for (const auto& [other, stance] : a.affiliation.relations) {
    const auto* name = std::get_if<std::string>(&other);
    if (name != nullptr && (*name == b.team || std::ranges::count(b.affiliation.groups, *name) > 0))
      lower_to(found, stance);
  }
  return found;
}

MaybeStance between_names(std::string_view a, std::string_view b,
                          const std::vector<GroupRelation>& relations) {
  const std::pair key = a <= b ? std::pair(a, b) : std::pair(b, a);
  const auto found = std::ranges::lower_bound(relations, key, {}, &GroupRelation::key);
  return found != relations.end() && found->key() == key ? MaybeStance(found->stance)
                                                         : std::nullopt;
}

/// Null unless it is mind-controlled.
const Source* controller_of(const Entity& entity, const Entities& entities) {
  if (!entity.has(Trait::mind_control)) return nullptr;
  const Source* latest = nullptr;
  for (const StatusInstance& held : entities.statuses[entity]) {
    if ((entities.game()[held.status].traits & bit_of(Trait::mind_control)) != 0 &&
        (latest == nullptr || held.source.began >= latest->began))
      latest = &held.source;
  }
  return latest;
}

}  // namespace

std::optional<Stance> relation_between(const Affiliate& a, const Affiliate& b,
                                       const std::vector<GroupRelation>& between_groups) {
  if (const MaybeStance stance = between_entities(a, b)) return stance;

  MaybeStance found = toward_groups_of(a, b);
  lower_to(found, toward_groups_of(b, a));
  if (found) return found;

  for (const std::string& group : a.affiliation.groups) {
    if (std::ranges::count(b.affiliation.groups, group) > 0)
      lower_to(found, between_names(group, group, between_groups).value_or(Stance::friendly));
  }
  if (found || between_groups.empty()) return found;

  for_each_name(a, [&](std::string_view first) {
    for_each_name(b, [&](std::string_view second) {
      lower_to(found, between_names(first, second, between_groups));
    });
  });
  return found;
}

Affiliate State::affiliate_of(EntityId id, TeamId team, const Entity* present) const {
  if (const Source* control = present != nullptr ? controller_of(*present, entities) : nullptr)
    present = entities.find(id = control->cast.caster);
  if (const EntityId owner = credit_of(id, present); owner != id)
    present = entities.find(id = owner);

  static const Affiliation none;
  const std::string_view team_name =
      team == TeamId::none ? std::string_view() : entities.game().teams[index_of(team) - 1];
  if (present != nullptr) return {id, team_name, entities.details[*present].extras->affiliation};
  const auto gone = departed_affiliations.find(id);
  return {id, team_name, gone != departed_affiliations.end() ? gone->second : none};
}

Stance State::stance_beyond_teams(EntityId id, TeamId team, const Entity& other) const {
  if (id == other.id) return Stance::friendly;
  if (entities.has_had_relations) {
    const Affiliate a = affiliate_of(id, team, entities.find(id));
    const Affiliate b = affiliate_of(other.id, other.team, &other);
    if (const MaybeStance stance =
            a.id != b.id ? relation_between(a, b, group_relations) : std::nullopt)
      return *stance;
  }
  // An entity with no team is still the friend of its summons, and they are each other's.
  const bool allies =
      team == other.team &&
      (team != TeamId::none || credit_of(id, entities.find(id)) == credit_of(other.id, &other));
  return allies ? Stance::friendly : Stance::hostile;
}

}  // namespace riposte
