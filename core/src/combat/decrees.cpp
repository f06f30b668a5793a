#include "combat/decrees.hpp"

#include "combat/blows.hpp"

namespace riposte {
namespace {

template <class Order>
std::optional<Refusal> enact(const Order& command, Action action, Gathering& gathering) {
  const Roster& roster = gathering.step.state.roster;
  const Entity* victim = roster.find(command.entity);
  const auto source = source_named(command.source, gathering.step);
  if (victim == nullptr || !source) return Refusal::unknown_entity;
  if (!victim->alive()) return Refusal::dead;
  if (command.amount < Health{} || command.amount > max_health) return Refusal::bad_value;
  const Effect effect{{std::move(action)}};
  apply_alone(
      {roster.slot_of(*victim), 0, *source, {&effect, 1}, BlowKind::pulse, false, victim->pose.at},
      gathering);
  return std::nullopt;
}

}  // namespace

std::optional<Source> source_named(EntityId id, const Step& step) {
  const Entity* entity = step.state.roster.find(id);
  if (entity == nullptr && id != EntityId::none) return std::nullopt;
  return Source{.cast = {id, no_skill},
                .team = entity != nullptr ? entity->team : TeamId::none,
                .began = step.now()};
}

std::optional<Refusal> decree(const DealDamage& command, Gathering& gathering) {
  if (command.type && index_of(*command.type) >= gathering.step.game.damage_types.size())
    return Refusal::bad_value;
  return enact(command, Damage{command.amount, command.type, false}, gathering);
}

std::optional<Refusal> decree(const GiveHealing& command, Gathering& gathering) {
  return enact(command, Heal{command.amount}, gathering);
}

}  // namespace riposte
