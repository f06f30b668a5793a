#include "combat/decrees.hpp"

namespace riposte {
namespace {

template <class Order>
std::optional<Refusal> decree(const Order& command, Action action, const Step& step,
                              std::vector<Decree>& decrees) {
  const Entity* victim = step.state.roster.find(command.entity);
  const auto source = source_named(command.source, step);
  if (victim == nullptr || !source) return Refusal::unknown_entity;
  if (!victim->alive()) return Refusal::dead;
  if (command.amount < Health{} || command.amount > max_health) return Refusal::bad_value;
  decrees.push_back({command.entity, *source, {{std::move(action)}}});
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

std::optional<Refusal> defer(const DealDamage& command, const Step& step,
                             std::vector<Decree>& decrees) {
  if (command.type && index_of(*command.type) >= step.game.damage_types.size())
    return Refusal::bad_value;
  return decree(command, Damage{command.amount, command.type, false}, step, decrees);
}

std::optional<Refusal> defer(const GiveHealing& command, const Step& step,
                             std::vector<Decree>& decrees) {
  return decree(command, Heal{command.amount}, step, decrees);
}

void gather_decrees(std::span<const Decree> decrees, Gathering& gathering) {
  const Roster& roster = gathering.step.state.roster;
  for (const Decree& decree : decrees) {
    const Entity* victim = roster.find(decree.victim);
    if (victim == nullptr) continue;
    gathering.memory.blows.push_back({roster.slot_of(*victim),
                                      0,
                                      decree.source,
                                      {&decree.effect, 1},
                                      BlowKind::pulse,
                                      false,
                                      victim->pose.at});
  }
}

}  // namespace riposte
