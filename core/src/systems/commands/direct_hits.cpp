#include "systems/commands/direct_hits.hpp"

#include "systems/hits/rounds.hpp"

namespace riposte {
namespace {

template <class Order>
std::optional<Refusal> enact(const Order& command, Action action, HitCollector& collector) {
  const EntityTable& entities = collector.step.state.entities;
  const Entity* victim = entities.find(command.entity);
  const auto source = source_named(command.source, collector.step);
  if (victim == nullptr || !source) return Refusal::unknown_entity;
  if (!victim->alive()) return Refusal::dead;
  if (command.amount < Health{} || command.amount > max_health) return Refusal::bad_value;
  const Effect effect{{std::move(action)}};
  apply_alone(
      {entities.slot_of(*victim), 0, *source, {&effect, 1}, HitKind::pulse, false, victim->pose.at},
      collector);
  return std::nullopt;
}

}  // namespace

std::optional<Source> source_named(EntityId id, const Step& step) {
  const Entity* entity = step.state.entities.find(id);
  if (entity == nullptr && id != EntityId::none) return std::nullopt;
  return Source{.cast = {id, no_skill},
                .team = entity != nullptr ? entity->team : TeamId::none,
                .began = step.now()};
}

std::optional<Refusal> deal(const DealDamage& command, HitCollector& collector) {
  if (command.type && index_of(*command.type) >= collector.step.game.damage_types.size())
    return Refusal::bad_value;
  return enact(command, Damage{command.amount, command.type, false}, collector);
}

std::optional<Refusal> deal(const GiveHealing& command, HitCollector& collector) {
  return enact(command, Heal{command.amount}, collector);
}

}  // namespace riposte
