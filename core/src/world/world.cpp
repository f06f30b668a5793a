// Creating, stepping and saving a world.
#include "riposte/world.hpp"

#include "rules/rewind.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/anticheat/claimed_hits.hpp"
#include "systems/casts/casts.hpp"
#include "systems/clock.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/hits/projectiles.hpp"
#include "systems/hits/strikes.hpp"
#include "systems/hits/swings.hpp"
#include "systems/hits/zones.hpp"
#include "systems/statuses/statuses.hpp"
#include "terrain/named_walls.hpp"
#include "world/parts.hpp"

namespace riposte {

void World::Parts::change_walls(std::span<const Command> commands) {
  const Tick coming = state.tick + Tick{1};
  const Tick oldest = coming - history_depth(*rules->game);
  if (std::erase_if(state.wall_changes,
                    [&](const WallChange& change) { return change.time <= oldest.count; }) > 0)
    past_terrains.forget();
  std::vector<Wall> replaced;
  auto changed = riposte::change_walls(commands, state.named_walls, *terrain, events, replaced);
  if (!changed) return;
  terrain = std::make_shared<const Terrain>(std::move(*changed));
  past_terrains.forget();
  if (corrections.has(Correction::walls_have_history)) {
    for (Wall& wall : replaced) state.wall_changes.push_back({coming.count, std::move(wall)});
  }
  if (rules->game->gravity == Speed{}) return;
  // Any of them may have stood on a wall that has gone.
  Entities& entities = state.entities;
  for (const EntityTable::Listing listing : entities.by_id()) {
    const Locomotion locomotion(*terrain, (*rules)[entities[listing.slot].archetype].mobility);
    if (!locomotion.falls()) continue;
    const Position at = entities.pose[listing.slot].at;
    if (const Kinematics body = locomotion.begin(at, {}); body.grounded && body.at == at) continue;
    entities.details.edit(listing.slot).fall.loose = true;
    entities.lists.moving.insert(listing.slot);
  }
}

const Events& World::step(std::span<const Command> commands, Inquiry* inquiry) {
  Parts& world = *parts_;
  world.clear_events();
  world.change_walls(commands);
  Step step = world.step();
  HitCollector collector{step, world.gathering, inquiry};
  Deferred& deferred = world.deferred;

  begin_tick(step);
  accept(commands, collector, world.rounds, deferred);
  finish_spawning(deferred.spawns, step);
  steer_attackers(step, world.gathering.found, world.movement.slots);
  move_entities(world.movement, step);
  world.shared_vision.forget();
  start_casts(deferred.casts, step);
  pose_colliders(world.posed, step);
  world.history.record(step.entities, world.posed, step.now());
  world.contacts.find(step);

  note_aims(deferred.casts, collector);
  collector.begin_first_round();
  gather_projectiles(collector);
  gather_zones(collector);
  gather_strikes(collector);
  collector.end_round();
  gather_claimed_hits(deferred.claims, collector);
  gather_status_pulses(collector.hits, step);
  world.contacts.report(step);

  world.rounds.apply_all(collector);  // After all gathering, so that two lethal hits trade.
  end_tick(step);
  return world.events;
}

tl::expected<World, std::vector<Flaw>> World::create(std::shared_ptr<const Game> game,
                                                     WorldOptions options) {
  std::vector<Flaw> flaws = game ? check(*game) : std::vector<Flaw>{{"game", "must not be null"}};
  if (!flaws.empty()) return tl::unexpected(std::move(flaws));

  const auto rules = std::make_shared<const Rules>(std::move(game));
  State state{.random = {options.seed}, .entities = Entities(*rules)};
  for (const Wall& wall : rules->game->walls) {
    if (!wall.name.empty()) state.named_walls.push_back(wall);
  }
  auto parts = std::make_unique<Parts>(
      rules, std::make_shared<const storage::Dictionary>(*rules->game),
      std::make_shared<const Terrain>(*rules->game, state.named_walls), options.simd,
      std::move(state), History(*rules, Parts::kernels_for(options.simd)));
  Step step = parts->step();
  for (const Npc& npc : step.game.npcs)
    create_entity({npc.archetype, npc.team, npc.pose, true}, step);
  parts->history.record(step.entities, {}, {});
  return World(std::move(parts));
}

World::World(const Checkpoint& checkpoint) {
  const auto& [rules, dictionary, terrain, simd, saved] = *checkpoint.data_;
  parts_ = std::make_unique<Parts>(rules, dictionary, terrain, simd, saved.state,
                                   History(*rules, Parts::kernels_for(simd), saved.history));
  parts_->contacts.restore(saved.contacts);
}

Checkpoint World::save() const {
  const Parts& world = *parts_;
  const std::span<const PairKey> touching = world.contacts.touching();
  return Checkpoint(std::make_shared<const Checkpoint::Data>(
      Checkpoint::Data{world.rules,
                       world.dictionary,
                       world.terrain,
                       world.simd,
                       {world.state, world.history.poses(), {touching.begin(), touching.end()}}}));
}

World::World(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::set_rules_version(std::uint32_t version) { parts_->corrections.version = version; }

std::uint64_t World::hash() const {
  return parts_->hasher.hash(parts_->state, *parts_->dictionary);
}

}  // namespace riposte
