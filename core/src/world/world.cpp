// Creating, stepping and saving a world.
#include "riposte/world.hpp"

#include "rules/rewind.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/ai/npcs.hpp"
#include "systems/anticheat/claimed_hits.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/channels.hpp"
#include "systems/clock.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/hits/projectiles.hpp"
#include "systems/hits/strikes.hpp"
#include "systems/hits/swings.hpp"
#include "systems/hits/zones.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/scripts/requests.hpp"
#include "systems/spawns/summons.hpp"
#include "systems/statuses/statuses.hpp"
#include "terrain/named_walls.hpp"
#include "world/characters.hpp"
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
  const ScheduledCommands scheduled(world.state);
  world.change_walls(scheduled.commands);
  const std::vector<CommandRefused> refused_walls =
      ScheduledCommands::take_refusals(0, world.events);
  // Most ticks have none of the commands that come before all others.
  const bool any_early = std::ranges::any_of(commands, [](const Command& command) {
    return std::holds_alternative<SetWall>(command) || std::holds_alternative<Withdraw>(command);
  });
  if (any_early) world.change_walls(commands);
  Step step = world.step();
  Scripts* const scripts = step.scripts;
  HitCollector collector{step, world.gathering, inquiry};
  Deferred& deferred = world.deferred;
  deferred.clear();

  if (scripts != nullptr) scripts->begin_step(inquiry, step);
  if (any_early) withdraw_characters(commands, step);
  begin_tick(step);
  if (scripts != nullptr) scheduled.accept(refused_walls, collector, world.rounds, deferred);
  accept(commands, collector, world.rounds, deferred);
  spawn_queued(deferred.spawns, step);
  spawn_scheduled(step);
  const auto imports = place_imports(commands, deferred.imports, *world.dictionary, step);
  step.entities.tidy();
  steer_attackers(step, world.gathering.found, world.movement.slots);
  move_entities(world.movement, step);
  world.shared_vision.forget();
  start_casts(deferred.casts, step);
  steer_casts(step);
  pose_colliders(world.posed, step);
  world.history.record(step.entities, world.posed, step.now());
  world.contacts.find(step);

  note_aims(deferred.casts, collector);
  if (scripts != nullptr) scripts->run(collector);
  collector.begin_first_round();
  gather_projectiles(collector);
  gather_zones(collector);
  gather_strikes(collector);
  collector.end_round();
  gather_claimed_hits(deferred.claims, collector);
  gather_status_pulses(collector.hits, step);
  const std::size_t first_contact = world.events.size();
  world.contacts.report(step);
  if (step.wants(Hook::on_enter) || step.wants(Hook::on_exit))
    notify_of_contacts(first_contact, step);

  world.rounds.apply_all(collector);  // After all gathering, so that two lethal hits trade.
  expire_statuses(step);
  if (scripts != nullptr) world.rounds.apply_all(collector);
  end_tick(step);
  if (scripts != nullptr) scripts->end_step(step);
  finish_imports(imports, step);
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
    set_march(create_entity({npc.archetype, npc.team, npc.pose, true}, step), npc.march, step);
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
