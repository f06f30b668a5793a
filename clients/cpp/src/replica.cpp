#include "replica.hpp"

#include <algorithm>

#include "decode_game.hpp"
#include "wire/geometry.hpp"
#include "wire/hazards.hpp"
#include "wire/kit.hpp"
#include "wire/snapshot.hpp"

namespace riposte::client {

Replica::Replica(const v1::Welcome& welcome)
    : game(decode_game(welcome.game())), id(EntityId{welcome.entity()}) {
  playback.start(game.interpolation_delay.count() * game.tick_rate * parts_of_tick / 1000);
}

bool Replica::apply(const v1::Update& update) {
  if (id == EntityId::none || !fits_game(update) || !apply(update.snapshot())) return false;
  tick = wire::tick_of(update.tick());
  paused = update.paused();
  playback.push(tick, next_view_);
  if (update.has_walls()) {
    std::erase_if(game.walls, [](const Wall& wall) { return !wall.name.empty(); });
    for (const v1::Wall& wall : update.walls().walls()) game.walls.push_back(wire::decode(wall));
    ground = Ground(game.bounds, game.walls, game.tick_rate);
  }
  if (const EntityView* self = find_in(playback.latest(), id)) {
    gait = update.has_gait()
               ? wire::decode(update.gait())
               : Gait{.speed = game[self->archetype].speed, .displaced = self->placed};
    predictor.reconcile(*self, gait, update.last_input());
  }
  if (update.has_kit()) kit = wire::decode(update.kit());
  return true;
}

bool Replica::fits_game(const v1::Update& update) const {
  return std::ranges::all_of(
             update.snapshot().entered(),
             [&](const auto& entity) { return entity.archetype() < game.archetypes.size(); }) &&
         std::ranges::all_of(update.kit().skills(),
                             [&](const auto& skill) { return skill.skill() < game.skills.size(); });
}

bool Replica::apply(const v1::Snapshot& snapshot) {
  if (wire::tick_of(snapshot.baseline()) != tick ||
      !wire::apply_changes(playback.latest(), snapshot, next_view_))
    return false;
  for (const std::uint64_t left : snapshot.left()) {
    names.erase(EntityId{left});
    properties.erase(EntityId{left});
  }
  for (const v1::Entity& entity : snapshot.entered())
    names[EntityId{entity.condition().entity()}] = entity.name();
  for (const v1::Properties& known : snapshot.properties())
    properties[EntityId{known.entity()}] = {known.values().begin(), known.values().end()};
  return wire::apply_hazards(snapshot, hazards);
}

}  // namespace riposte::client
