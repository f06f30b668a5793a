#include "storage/capture.hpp"

#include <algorithm>

#include "state/collider_handle.hpp"
#include "storage/state_fields.hpp"

namespace riposte::storage {
namespace {

auto copier_into(auto& record) {
  return [&record]<auto member>(Member<member>, const auto& value) { record.*member = value; };
}

std::vector<FrameRecord> capture_frames(const PoseHistory& history) {
  std::vector<FrameRecord> records;
  for (Tick tick = history.oldest(); tick <= history.newest(); tick += Tick{1}) {
    const HistoryFrame frame(history, tick);
    const std::span<const Pose> before =
        tick > history.oldest() ? history.frame(tick - Tick{1}).poses : std::span<const Pose>();
    FrameRecord& record =
        records.emplace_back(FrameRecord{.posed = frame.posed(), .slot_count = frame.slot_count()});
    record.entities.reserve(frame.slot_count());
    for (Slot slot = 0; slot < frame.slot_count(); ++slot) {
      const auto& [id, colliders_on, archetype, guarding, invulnerable] = frame.profile(slot);
      if (id == EntityId::none) continue;
      const auto [from, to] = frame.path(slot);
      const bool follows_on = from == (slot < before.size() ? before[slot] : Pose{});
      record.entities.push_back({slot, id, archetype, to,
                                 follows_on ? std::nullopt : std::optional(from), colliders_on,
                                 guarding, invulnerable});
    }
  }
  return records;
}

PastRecord capture_past(const Snapshot& world) {
  const Entities& entities = world.state.entities;
  PastRecord past{capture_frames(world.history)};
  const auto id_of = [&](std::uint32_t bits) {
    const ColliderHandle handle(bits);
    return ColliderId{handle.fixed() ? EntityId::none : entities[handle.slot()].id, handle.index()};
  };
  std::vector<PairKey> contacts = world.contacts;
  std::ranges::sort(contacts);
  for (const PairKey key : contacts)
    past.contacts.emplace_back(id_of(lesser_of(key)), id_of(greater_of(key)));
  for (const Entity& entity : entities.slots()) {
    if (auto attackers = world.state.assists.attackers_of(entity.slot); !attackers.empty())
      past.assists.push_back({entity.id, std::move(attackers)});
  }
  return past;
}

}  // namespace

EntityRecord capture(const Entity& entity, const Entities& entities) {
  EntityRecord record;
  const auto copy = copier_into(record);
  visit_columns(entity, entities, copy);
  visit_caster(entity, entities, copy);
  visit_statuses(entity, entities, copy);
  visit_details(entity, entities, copy);
  return record;
}

DepartedRecord capture_absent(EntityId id, const State& state) {
  const Entities& entities = state.entities;
  const Entity* present = entities.find(id);
  DepartedRecord record{id};
  const std::span<const double> attributes =
      present != nullptr ? entities.attributes[*present] : state.departed.at(id);
  for (std::uint32_t i = 0; i < attributes.size(); ++i)
    set_attribute(record.attributes, AttributeId{i}, attributes[i], entities.rules().usual,
                  entities.game());
  if (const EntityId owner = state.credit_of(id, present); owner != id) record.owner = owner;
  if (present != nullptr) {
    record.affiliation = entities.details[*present].extras->affiliation;
  } else if (const auto known = state.departed_affiliations.find(id);
             known != state.departed_affiliations.end()) {
    record.affiliation = known->second;
  }
  return record;
}

WorldRecord capture(const Snapshot& world) {
  WorldRecord record{.past = capture_past(world)};
  visit_globals(world.state, copier_into(record.globals));
  const Entities& entities = world.state.entities;
  record.entities.reserve(entities.size());
  for (const Entity& entity : entities.slots()) {
    if (entity.id != EntityId::none) record.entities.push_back(capture(entity, entities));
  }
  return record;
}

}  // namespace riposte::storage
