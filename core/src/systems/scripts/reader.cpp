#include "systems/scripts/reader.hpp"

#include <algorithm>

#include "systems/casts/kit.hpp"
#include "systems/casts/skill_bar.hpp"

namespace riposte {
namespace {

auto place_of(auto& values, std::string_view name) {
  return std::ranges::lower_bound(values, name, {},
                                  [](const auto& named) { return std::string_view(named.first); });
}

ScriptValue unit_or_nil(EntityId id) {
  return id == EntityId::none ? ScriptValue() : ScriptValue(id);
}
double in_degrees(Angle angle) { return angle.count / 100.0; }

}  // namespace

const ScriptValue* find_value(const ScriptValues& values, std::string_view name) {
  const auto place = place_of(values, name);
  return place != values.end() && place->first == name ? &place->second : nullptr;
}

void set_value(ScriptValues& values, const Variable& variable, ScriptValue value) {
  auto place = place_of(values, variable.name);
  const bool listed = place != values.end() && place->first == variable.name;
  if (value == variable.initial) {
    if (listed) values.erase(place);
  } else if (listed) {
    place->second = std::move(value);
  } else {
    values.emplace(place, variable.name, std::move(value));
  }
}

const CastRecord* WorldReader::record() const {
  const auto found = state_.cast_records.find(cast_);
  return found != state_.cast_records.end() ? &found->second : nullptr;
}

RewindView WorldReader::then() const {
  return history_.at(std::min(moment_before(now(), lag_), Moment{history_.poses().newest()}));
}

Pose WorldReader::pose_of(const Entity& entity) const {
  const CastRecord* cast = lag_ > 0 ? record() : nullptr;
  const bool rewound = cast != nullptr && cast->cast.caster != entity.id;
  return (rewound ? then().pose_of(entity) : std::nullopt).value_or(entities_.pose[entity]);
}

ScriptValue WorldReader::read(EntityId unit, UnitField field) const {
  const Entity* found = entities_.find(unit);
  if (found == nullptr) return field == UnitField::alive ? ScriptValue(false) : ScriptValue();
  const Entity& entity = *found;
  const Details& details = entities_.details[entity];
  switch (field) {
    case UnitField::alive: return entity.alive();
    case UnitField::archetype: return game()[entity.archetype].name;
    case UnitField::team:
      return entity.team == TeamId::none ? ScriptValue() : game().teams[index_of(entity.team) - 1];
    case UnitField::position: return pose_of(entity).at;
    case UnitField::yaw: return in_degrees(pose_of(entity).yaw);
    case UnitField::shield: {
      double sum = 0;
      for (const StatusInstance& held : entities_.statuses[entity])
        sum += static_cast<double>(held.shield.count);
      return sum;
    }
    case UnitField::npc: return entity.npc;
    case UnitField::owner: return unit_or_nil(details.tenure->owner);
    case UnitField::target: return unit_or_nil(entities_.attack_order[entity].target);
    case UnitField::casting:
      return entities_.busy(entity, now()) ? game()[entities_.casters[entity].cast.skill()].name
                                           : ScriptValue();
    case UnitField::moving:
      return entities_.heading[entity] != Heading{} || !details.route.empty() ||
             details.journey.under_way() || details.forced_move.left > Tick{};
    case UnitField::guarding: return entities_.guarding(entity, now());
    case UnitField::home: return details.home ? ScriptValue(details.home->at) : ScriptValue();
  }
  return {};
}

std::optional<double> WorldReader::attribute(EntityId unit, AttributeId id) const {
  const Entity* entity = entities_.find(unit);
  if (entity == nullptr) {
    const auto gone = state_.departed.find(unit);
    return gone != state_.departed.end() ? std::optional(gone->second[index_of(id)]) : std::nullopt;
  }
  // The attributes of these two are settled only between rounds.
  if (id == AttributeId::health) return static_cast<double>(entity->health.count);
  if (id == AttributeId::missing_health)
    return static_cast<double>((entities_.full_health(*entity) - entity->health).count);
  return entities_.attribute(*entity, id);
}

std::optional<double> WorldReader::resource(EntityId unit, ResourceId id) const {
  const Entity* entity = entities_.find(unit);
  return entity != nullptr ? amount_of(*entity, id, entities_) : std::nullopt;
}

Tags WorldReader::tags(EntityId unit) const {
  const Entity* entity = entities_.find(unit);
  return entity != nullptr ? entity->tags : 0;
}

Traits WorldReader::traits(EntityId unit) const {
  const Entity* entity = entities_.find(unit);
  return entity != nullptr ? entity->traits : 0;
}

Stance WorldReader::stance(EntityId unit, EntityId other) const {
  const Entity* first = entities_.find(unit);
  const Entity* second = entities_.find(other);
  return first != nullptr && second != nullptr ? state_.stance(*first, *second) : Stance::neutral;
}

bool WorldReader::is_in_group(EntityId unit, std::string_view group) const {
  const Entity* entity = entities_.find(unit);
  return entity != nullptr &&
         std::ranges::count(entities_.details[*entity].extras->affiliation.groups, group) > 0;
}

StatusTotal WorldReader::status(EntityId unit, StatusId id, EntityId caster) const {
  StatusTotal total{0, Tick{}};
  const Entity* entity = entities_.find(unit);
  if (entity == nullptr) return total;
  for (const StatusInstance& held : entities_.statuses[*entity]) {
    if (held.status != id || (caster != EntityId::none && held.source.cast.caster != caster))
      continue;
    total.stacks += held.stacks;
    total.left = held.ends && total.left ? std::optional(std::max(*total.left, *held.ends - now()))
                                         : std::nullopt;
  }
  return total;
}

int WorldReader::rank(EntityId unit, SkillId skill) const {
  const Entity* entity = entities_.find(unit);
  if (entity == nullptr) return 0;
  const SkillSlot* own = find_skill(entities_.casters[*entity], skill);
  return own != nullptr && own->rank > 0 ? own->rank : find_on_bar(*entity, skill, entities_).rank;
}

std::vector<SkillId> WorldReader::skills(EntityId unit) const {
  std::vector<SkillId> known;
  if (const Entity* entity = entities_.find(unit)) {
    for (const BarSlot& slot : swapped_bar(*entity, entities_)) {
      if (slot.rank > 0) known.push_back(slot.skill);
    }
  }
  return known;
}

std::vector<StatusId> WorldReader::statuses(EntityId unit) const {
  std::vector<StatusId> kinds;
  if (const Entity* entity = entities_.find(unit)) {
    for (const StatusInstance& held : entities_.statuses[*entity]) {
      if (std::ranges::find(kinds, held.status) == kinds.end()) kinds.push_back(held.status);
    }
  }
  return kinds;
}

Tick WorldReader::cooldown(EntityId unit, SkillId skill) const {
  const Entity* entity = entities_.find(unit);
  const SkillSlot* known =
      entity != nullptr ? find_skill(entities_.casters[*entity], skill) : nullptr;
  if (known == nullptr) return {};
  const SkillSlot present = recharged(*known, now());
  return present.spent > 0 ? present.recharges - now() : Tick{};
}

double WorldReader::threat(EntityId npc, EntityId enemy) const {
  const Entity* entity = entities_.find(npc);
  if (entity == nullptr) return 0;
  const std::vector<Threat>& table = entities_.details[*entity].memory->threat;
  const auto found = std::ranges::find(table, enemy, &Threat::enemy);
  return found != table.end() ? found->amount : 0;
}

bool WorldReader::has(VariableScope scope) const {
  return scope == VariableScope::cast ? record() != nullptr
                                      : scope != VariableScope::status || status_ != nullptr;
}

ScriptValue WorldReader::read(CastField field) const {
  const CastRecord* cast = record();
  if (cast == nullptr) return {};
  switch (field) {
    case CastField::caster: return unit_or_nil(cast->cast.caster);
    case CastField::skill: return game()[cast->cast.skill].name;
    case CastField::rank: return static_cast<double>(cast->rank);
    case CastField::origin: return cast->origin;
    case CastField::position: return cast->aim.at;
    case CastField::yaw: return in_degrees(cast->aim.yaw);
    case CastField::target: return unit_or_nil(cast->target);
    case CastField::held: return seconds(std::min(cast->released, now()) - cast->began);
    case CastField::move_order:
      return cast->move_order ? ScriptValue(in_degrees(*cast->move_order)) : ScriptValue();
  }
  return {};
}

ScriptValue WorldReader::read(StatusField field) const {
  if (status_ == nullptr) return {};
  switch (field) {
    case StatusField::name: return game()[status_->status].name;
    case StatusField::caster: return unit_or_nil(status_->source.cast.caster);
    case StatusField::rank: return static_cast<double>(status_->source.rank);
    case StatusField::stacks: return static_cast<double>(status_->stacks);
    case StatusField::shield: return static_cast<double>(status_->shield.count);
    case StatusField::remaining:
      return status_->ends ? ScriptValue(seconds(*status_->ends - now())) : ScriptValue();
  }
  return {};
}

const ScriptValue& WorldReader::get(const Variable& variable, EntityId unit) const {
  if (call_ != nullptr) {
    if (const auto written = call_->writes.find({&variable, unit}); written != call_->writes.end())
      return written->second;
  }
  const ScriptValues* values = nullptr;
  if (variable.scope == VariableScope::room) {
    values = &state_.scripts.variables;
  } else if (variable.scope == VariableScope::status) {
    if (status_ != nullptr) values = &status_->extras->variables;
  } else if (variable.scope == VariableScope::cast) {
    if (const CastRecord* cast = record()) values = &cast->variables;
  } else if (const Entity* entity = entities_.find(unit)) {
    values = &entities_.details[*entity].extras->variables;
  }
  const ScriptValue* value = values != nullptr ? find_value(*values, variable.name) : nullptr;
  return value != nullptr ? *value : variable.initial;
}

}  // namespace riposte
