#include "world/accept.hpp"

#include "combat/life.hpp"
#include "common/match.hpp"
#include "riposte/world.hpp"

namespace riposte {
namespace {

using Answer = std::optional<Refusal>;

Answer spawn(const Spawn& command, std::size_t index, Step& step) {
  if (static_cast<std::size_t>(command.archetype) >= step.game.archetypes.size()) {
    return Refusal::unknown_archetype;
  }
  if (static_cast<std::size_t>(command.team) > step.game.teams.size()) return Refusal::unknown_team;
  if (command.pose && !in_world(command.pose->at)) return Refusal::out_of_world;
  if (step.state.roster.size() >= max_entities) return Refusal::world_full;

  Entity& entity = step.state.roster.add();
  entity.archetype = command.archetype;
  entity.team = command.team;
  entity.home = command.pose;
  entity.ready.resize(step.game[entity.archetype].skills.size());
  begin_life(entity, step);
  step.events.emplace_back(Spawned{entity.id, index});
  return {};
}

Answer obey(const Despawn& /*command*/, Entity& entity, Step& step) {
  step.events.emplace_back(Despawned{entity.id});
  step.state.roster.remove(entity);
  return {};
}

Answer obey(const Walk& command, Entity& entity, Step& /*step*/) {
  entity.heading = command.direction ? heading_of(*command.direction) : Heading{};
  return {};
}

Answer obey(const Face& command, Entity& entity, Step& /*step*/) {
  entity.turning_to = normalized(command.yaw);
  return {};
}

Answer obey(const Guard& command, Entity& entity, Step& step) {
  if (command.raised && !step.game[entity.archetype].can_guard) return Refusal::cannot_guard;
  entity.guard_held = command.raised;
  return {};
}

Answer obey(const Teleport& command, Entity& entity, Step& step) {
  if (!in_world(command.pose.at)) return Refusal::out_of_world;
  entity.place(command.pose, step.now());
  return {};
}

Answer obey(const Switch& command, Entity& entity, Step& step) {
  if (command.collider >= step.game[entity.archetype].colliders.size()) {
    return Refusal::unknown_collider;
  }
  const ColliderSet bit = ColliderSet{1} << command.collider;
  entity.colliders_on = command.on ? entity.colliders_on | bit : entity.colliders_on & ~bit;
  return {};
}

}  // namespace

void accept(std::span<const Command> commands, Step& step, std::vector<Cast>& casts) {
  casts.clear();
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const Answer refusal = match(
        commands[index], [&](const Spawn& command) { return spawn(command, index, step); },
        [&](const Cast& command) {
          casts.push_back(command);
          return Answer{};
        },
        [&](const auto& command) {
          Entity* entity = step.state.roster.find(command.entity);
          return entity == nullptr ? Refusal::unknown_entity : obey(command, *entity, step);
        });
    if (refusal) step.events.emplace_back(CommandRefused{index, *refusal});
  }
  step.state.roster.tidy();
}

}  // namespace riposte
