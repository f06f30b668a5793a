#include "systems/commands/direct_hits.hpp"

namespace riposte {
namespace {

template <class Order>
std::optional<Refusal> enact(const Order& command, Action action, HitCollector& collector,
                             Rounds& rounds) {
  const Entities& entities = collector.step.entities;
  const Entity* victim = entities.find(command.entity);
  const auto source = source_named(command.source, collector.step);
  if (victim == nullptr || !source) return Refusal::unknown_entity;
  if (!victim->alive()) return Refusal::dead;
  if (command.amount < Health{} || command.amount > max_health) return Refusal::bad_value;
  const Effect effect{{std::move(action)}};
  collector.hits.add({.source = *source,
                      .effects = {&effect, 1},
                      .kind = HitKind::pulse,
                      .from = entities.pose[*victim].at},
                     {victim->slot, 0});
  rounds.apply_at_once(collector);
  return std::nullopt;
}

}  // namespace

std::optional<Source> source_named(EntityId id, const Step& step) {
  const Entity* entity = step.entities.find(id);
  if (entity == nullptr && id != EntityId::none) return std::nullopt;
  return Source{.cast = {id, no_skill},
                .team = entity != nullptr ? entity->team : TeamId::none,
                .began = step.now()};
}

std::optional<Refusal> deal(const DealDamage& command, HitCollector& collector, Rounds& rounds) {
  if (command.type && index_of(*command.type) >= collector.step.game.damage_types.size())
    return Refusal::bad_value;
  return enact(command, Damage{command.amount, command.type, false}, collector, rounds);
}

std::optional<Refusal> deal(const GiveHealing& command, HitCollector& collector, Rounds& rounds) {
  return enact(command, Heal{command.amount}, collector, rounds);
}

}  // namespace riposte
