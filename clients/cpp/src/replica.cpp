#include "replica.hpp"

#include <algorithm>
#include <utility>

#include "decode_game.hpp"
#include "wire/geometry.hpp"

#include "wire/kit.hpp"

namespace riposte::client {
namespace {

/// No server leaves its baseline this far behind.
constexpr std::size_t most_baselines = 256;

}  // namespace

Replica::Replica(const v1::Welcome& welcome)
    : game(decode_game(welcome.game())), id(EntityId{welcome.entity()}) {
  playback.start(game.interpolation_delay.count() * game.tick_rate * parts_of_tick / 1000);
}

void Replica::set_map(std::shared_ptr<const Map> map) {
  if (map == game.map) return;
  game.map = std::move(map);
  ground = ground_of_game();
}

bool Replica::can_apply(const v1::Update& update) const {
  return update.serial() > table().serial &&
         std::ranges::binary_search(baselines_, update.snapshot().baseline(), {},
                                    &Baseline::serial);
}

bool Replica::apply(const v1::Update& update) {
  if (id == EntityId::none || !can_apply(update) || !fits_game(update) ||
      wire::tick_of(update.tick()) < tick || !apply(update.serial(), update.snapshot()))
    return false;
  tick = wire::tick_of(update.tick());
  paused = update.paused();
  playback.push(tick, table().entities, update.snapshot().deferred());
  if (update.has_walls()) {
    std::erase_if(game.walls, [](const Wall& wall) { return !wall.name.empty(); });
    for (const v1::Wall& wall : update.walls().walls()) game.walls.push_back(wire::decode(wall));
    ground = ground_of_game();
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

bool Replica::apply(std::uint64_t serial, const v1::Snapshot& snapshot) {
  for (; baselines_.front().serial < snapshot.baseline(); baselines_.pop_front())
    spare_ = std::move(baselines_.front());
  if (baselines_.size() > most_baselines || !spare_.follow(baselines_.front(), snapshot))
    return false;
  spare_.serial = serial;
  baselines_.push_back(std::exchange(spare_, {}));
  for (const v1::Entity& entity : snapshot.entered())
    names[EntityId{entity.condition().entity()}] = entity.name();
  if (names.size() <= (2 * table().entities.size()) + 64) return true;
  std::erase_if(names, [&](const auto& name) {
    return std::ranges::none_of(baselines_, [&](const Baseline& held) {
      return find_in(held.entities, name.first) != nullptr;
    });
  });
  return true;
}

}  // namespace riposte::client
