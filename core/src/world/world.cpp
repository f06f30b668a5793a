#include "riposte/world.hpp"

#include <algorithm>

#include "combat/blows.hpp"
#include "combat/casts.hpp"
#include "combat/contacts.hpp"
#include "combat/life.hpp"
#include "combat/strikes.hpp"
#include "movement/movement.hpp"
#include "world/accept.hpp"
#include "world/history.hpp"

namespace riposte {

struct Checkpoint::Data {
  std::shared_ptr<const Game> game;
  State state;
  History::Saved history;
  std::vector<PairKey> contacts;
  bool operator==(const Data&) const = default;
};

bool Checkpoint::operator==(const Checkpoint& other) const { return *data_ == *other.data_; }

struct World::Parts {
  std::shared_ptr<const Game> game;
  State state;
  History history{*game};
  Contacts contacts;

  // These only keep their memory from one step to the next.
  Events events;
  std::vector<Cast> casts;
  Strikes strikes;
  std::vector<Blow> blows;
};

const Events& World::step(std::span<const Command> commands) {
  auto& [game, state, history, contacts, events, casts, strikes, blows] = *parts_;
  Step step{*game, state, events};
  events.clear();
  begin_tick(step);
  accept(commands, step, casts);
  move_entities(step);
  start_casts(casts, step);
  history.record(state);
  strikes.gather(history, step, blows);
  contacts.report(history, step);
  apply_blows(blows, step);  // After all gathering, so that two lethal blows trade.
  return events;
}

tl::expected<World, std::vector<Flaw>> World::create(std::shared_ptr<const Game> game,
                                                     std::uint64_t seed) {
  std::vector<Flaw> flaws = game ? check(*game) : std::vector<Flaw>{{"game", "must not be null"}};
  if (!flaws.empty()) return tl::unexpected(std::move(flaws));
  return World(std::make_unique<Parts>(Parts{std::move(game), State{.random = {seed}}}));
}

World::World(const Checkpoint& checkpoint)
    : parts_(std::make_unique<Parts>(Parts{checkpoint.data_->game, checkpoint.data_->state})) {
  parts_->history.restore(checkpoint.data_->history);
  parts_->contacts.restore(checkpoint.data_->contacts);
}

Checkpoint World::save() const {
  return Checkpoint(std::make_shared<const Checkpoint::Data>(Checkpoint::Data{
      parts_->game, parts_->state, parts_->history.save(), parts_->contacts.save()}));
}

World::World(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

const Game& World::game() const { return *parts_->game; }

Tick World::tick() const { return parts_->state.tick; }

namespace {

EntityView view_of(const Entity& entity, Tick now) {
  // Between steps, an onlooker wants to know what holds on the coming tick.
  const Tick next = now + Tick{1};
  const bool casting = entity.casting && next < entity.casting->ends;
  return {{.team = entity.team,
           .health = entity.health,
           .staggered = entity.staggered(next),
           .guarding = entity.guard_held && entity.able(next) && !casting,
           .casting = casting ? std::optional(entity.casting->id.skill) : std::nullopt,
           .colliders_on = entity.colliders_on,
           .placed = entity.placed},
          entity.id,
          entity.archetype,
          entity.pose};
}

Column<std::uint32_t>& query_scratch() {
  thread_local Column<std::uint32_t> scratch;
  return scratch;
}

}  // namespace

std::optional<EntityView> World::find(EntityId id) const {
  const Entity* entity = parts_->state.roster.find(id);
  if (entity == nullptr) return std::nullopt;
  return view_of(*entity, tick());
}

void World::list(std::vector<EntityView>& entities) const {
  const Roster& roster = parts_->state.roster;
  entities.clear();
  for (const Roster::Listing listing : roster.by_id()) {
    entities.push_back(view_of(roster.slots()[listing.slot], tick()));
  }
}

void World::list_near(Position center, Length range, std::vector<EntityId>& entities) const {
  entities.clear();
  if (!in_world(center) || range < Length{}) return;
  const Area around{.shape = Circle{range}, .at = center, .test = HitTest::center};
  const Scene& scene = parts_->history.scene(tick());
  Column<std::uint32_t>& found = query_scratch();
  scene.find_in(PlacedArea(around), Scene::end_of_tick, found);
  for (const std::uint32_t bits : found) {
    const auto [entity, index] = scene.id_of(Handle(bits));
    if (entity != EntityId::none && index == 0) entities.push_back(entity);
  }
  std::ranges::sort(entities);
}

tl::expected<std::vector<EntityId>, Flaw> World::query(const Area& area, Moment moment) const {
  if (const auto flaws = check(area); !flaws.empty()) return tl::unexpected(flaws.front());
  if (!parts_->history.covers(moment, tick())) {
    return tl::unexpected(
        Flaw{"moment", "must not be in the future, or older than the game's history"});
  }
  const Roster& roster = parts_->state.roster;
  std::vector<EntityId> entities;
  parts_->history.for_each_in(
      PlacedArea(area), moment, all_layers, roster, query_scratch(),
      [&](Found found) { entities.push_back(roster.slots()[found.slot].id); });
  std::ranges::sort(entities);
  return entities;
}

}  // namespace riposte
