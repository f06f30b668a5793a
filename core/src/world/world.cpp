#include "riposte/world.hpp"

#include <algorithm>

#include "storage/world_codec.hpp"
#include "systems/ai/attack_orders.hpp"
#include "systems/anticheat/claimed_hits.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/commands/commands.hpp"
#include "systems/hits/evidence.hpp"
#include "systems/hits/projectiles.hpp"
#include "systems/hits/rounds.hpp"
#include "systems/hits/strikes.hpp"
#include "systems/hits/swings.hpp"
#include "systems/hits/zones.hpp"
#include "systems/movement/contacts.hpp"
#include "systems/movement/movement.hpp"
#include "systems/spawns/life.hpp"
#include "systems/statuses/statuses.hpp"
#include "systems/vision/vision.hpp"
#include "terrain/named_walls.hpp"
#include "world/checkpoint.hpp"
#include "world/views.hpp"

namespace riposte {

struct World::Parts {
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const storage::Dictionary> dictionary;
  const Kernels* kernels;
  State state;
  History history{*rules->game, *kernels};
  Contacts contacts;
  Corrections corrections{rules_version, rules->game->rules};

  // These only keep their memory from one step to the next.
  Events events;
  Deferred deferred;
  Solids solids{*kernels};
  HitCollector::Memory memory;

  Step step() { return {*rules->game, *rules, state, events, history, corrections}; }
};

const Events& World::step(std::span<const Command> commands, Inquiry* inquiry) {
  auto& [rules, dictionary, kernels, state, history, contacts, corrections, events, deferred,
         solids, memory] = *parts_;
  events.clear();
  if (change_walls(commands, state.named_walls, events))
    rules = std::make_shared<const Rules>(rules->game, state.named_walls);
  Step step = parts_->step();
  HitCollector collector{step, memory, inquiry};

  begin_tick(step);
  accept(commands, collector, deferred);
  steer_attackers(collector);
  move_entities(solids, step);
  start_casts(deferred.casts, step);
  pose_hitboxes(step);
  history.record(state.entities, state.tick);
  note_aims(deferred.casts, collector);
  gather_projectiles(collector);
  gather_zones(collector);
  gather_strikes(collector);
  gather_claimed_hits(deferred.claims, collector);
  gather_status_pulses(collector);
  contacts.report(history, step);
  apply_hits(collector);  // After all gathering, so that two lethal pending hits trade.
  end_tick(step);
  return events;
}

tl::expected<World, std::vector<Flaw>> World::create(std::shared_ptr<const Game> game,
                                                     WorldOptions options) {
  std::vector<Flaw> flaws = game ? check(*game) : std::vector<Flaw>{{"game", "must not be null"}};
  if (!flaws.empty()) return tl::unexpected(std::move(flaws));
  State state{.random = {options.seed}};
  for (const Wall& wall : game->walls) {
    if (!wall.name.empty()) state.named_walls.push_back(wall);
  }
  auto dictionary = std::make_shared<const storage::Dictionary>(*game);
  auto rules = std::make_shared<const Rules>(std::move(game), state.named_walls);
  auto parts = std::make_unique<Parts>(Parts{std::move(rules), std::move(dictionary),
                                             options.simd ? &simd_kernels() : &scalar_kernels(),
                                             std::move(state)});
  Step step = parts->step();
  for (const Npc& npc : step.game.npcs)
    create_entity({npc.archetype, npc.team, npc.pose, true}, step);
  parts->history.record(parts->state.entities, {});
  return World(std::move(parts));
}

World::World(const Checkpoint& checkpoint)
    : parts_(std::make_unique<Parts>(Parts{checkpoint.data_->rules, checkpoint.data_->dictionary,
                                           checkpoint.data_->kernels,
                                           checkpoint.data_->world.state})) {
  parts_->history.restore(checkpoint.data_->world.history);
  parts_->contacts.restore(checkpoint.data_->world.contacts);
}

Checkpoint World::save() const {
  return Checkpoint(std::make_shared<const Checkpoint::Data>(
      Checkpoint::Data{parts_->rules,
                       parts_->dictionary,
                       parts_->kernels,
                       {parts_->state, parts_->history.save(), parts_->contacts.save()}}));
}

World::World(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::set_rules_version(std::uint32_t version) { parts_->corrections.version = version; }

std::uint64_t World::hash() const {
  return storage::hash_of(parts_->state, *parts_->rules, *parts_->dictionary);
}

const Game& World::game() const { return *parts_->rules->game; }
Tick World::tick() const { return parts_->state.tick; }

std::optional<EntityView> World::find(EntityId id) const {
  std::optional<EntityView> view;
  if (const Entity* entity = parts_->state.entities.find(id))
    fill_view(*entity, tick(), view.emplace());
  return view;
}

std::span<const double> World::attributes_of(EntityId id) const {
  const Entity* entity = parts_->state.entities.find(id);
  return entity == nullptr ? std::span<const double>() : entity->attributes;
}

Gait World::gait_of(EntityId id) const {
  const Entity* entity = parts_->state.entities.find(id);
  return entity == nullptr ? Gait{} : riposte::gait_of(*entity, tick(), game());
}

int World::saved_strides(EntityId id) const {
  const Entity* entity = parts_->state.entities.find(id);
  return entity == nullptr ? 0 : entity->saved_strides;
}

void World::read_kit(EntityId id, Kit& kit) const {
  kit.skills.clear();
  kit.pools.clear();
  if (const Entity* entity = parts_->state.entities.find(id))
    fill_kit(*entity, tick() + Tick{1}, game(), kit);
}

const std::vector<Wall>& World::named_walls() const { return parts_->state.named_walls; }

GroundPoint World::grid_cell() const { return parts_->history.frame(tick()).grid_cell(); }

void World::list(std::vector<EntityView>& entities) const {
  const EntityTable& table = parts_->state.entities;
  entities.resize(table.size());
  auto view = entities.begin();
  for (const EntityTable::Listing listing : table.by_id())
    fill_view(table.slots()[listing.slot], tick(), *view++);
}

void World::list(std::vector<HazardView>& hazards) const {
  list_hazards(parts_->state, game(), hazards);
}

void World::look(EntityId observer, std::vector<Sighting>& sightings) const {
  look_round(observer, *parts_->rules, parts_->state, parts_->history.frame(tick()), sightings);
}

bool World::in_sight(const HazardView& hazard, std::span<const EntityId> observers) const {
  return std::ranges::any_of(observers, [&](EntityId id) {
    const Entity* observer = parts_->state.entities.find(id);
    return observer != nullptr && sees(*observer, hazard, *parts_->rules);
  });
}

tl::expected<std::vector<EntityId>, Flaw> World::query(const Area& area, Moment moment) const {
  if (const auto flaws = check(area); !flaws.empty()) return tl::unexpected(flaws.front());
  if (!parts_->history.covers(moment, tick())) {
    return tl::unexpected(
        Flaw{"moment", "must not be in the future, or older than the game's history"});
  }
  const RewindView then = parts_->history.at(moment);
  Column<std::uint32_t> found;
  then.frame.find_in(PlacedArea(area), then.time, found);
  std::vector<EntityId> entities;
  for (const std::uint32_t bits : found) {
    const Entity* victim = then.victim(ColliderHandle(bits), all_layers, parts_->state.entities);
    if (victim != nullptr && (entities.empty() || entities.back() != victim->id))
      entities.push_back(victim->id);
  }
  std::ranges::sort(entities);
  return entities;
}

}  // namespace riposte
