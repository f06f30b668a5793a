// What can be asked of a world between two steps.
#include <algorithm>

#include "systems/anticheat/score.hpp"
#include "systems/casts/kit.hpp"
#include "systems/scripts/reader.hpp"
#include "systems/vision/shared_vision.hpp"
#include "terrain/paths/flight.hpp"
#include "world/parts.hpp"
#include "world/views.hpp"

namespace riposte {

const Game& World::game() const { return *parts_->rules->game; }

const std::shared_ptr<const Game>& World::shared_game() const { return parts_->rules->game; }
Tick World::tick() const { return parts_->state.tick; }

std::optional<EntityView> World::find(EntityId id) const {
  std::optional<EntityView> view;
  if (const Entity* entity = parts_->entities().find(id))
    fill_view(*entity, tick(), parts_->entities(), view.emplace());
  return view;
}

std::span<const double> World::attributes_of(EntityId id) const {
  const Entity* entity = parts_->entities().find(id);
  return entity == nullptr ? std::span<const double>() : parts_->entities().attributes[*entity];
}

Gait World::gait_of(EntityId id) const {
  const Entity* entity = parts_->entities().find(id);
  return entity == nullptr ? Gait{} : riposte::gait_of(*entity, tick(), parts_->entities());
}

int World::saved_strides(EntityId id) const {
  const Entity* entity = parts_->entities().find(id);
  return entity == nullptr ? 0 : parts_->entities().saved_strides[*entity];
}

void World::read_kit(EntityId id, Kit& kit) const {
  kit.skills.clear();
  kit.pools.clear();
  kit.summons.clear();
  if (const Entity* entity = parts_->entities().find(id))
    fill_kit(*entity, tick() + Tick{1}, parts_->entities(), kit);
}

ScriptValues World::variables_of(EntityId id) const {
  const VariableScope scope = id == EntityId::none ? VariableScope::room : VariableScope::entity;
  const WorldReader reader(parts_->state, parts_->history, 0, nullptr);
  ScriptValues values;
  if (scope == VariableScope::entity && parts_->entities().find(id) == nullptr) return values;
  for (const Variable& variable : game().variables) {
    if (variable.scope == scope) values.emplace_back(variable.name, reader.get(variable, id));
  }
  std::ranges::sort(values, {}, &ScriptValues::value_type::first);
  return values;
}

Stance World::stance_between(EntityId first, EntityId second) const {
  const Entity* a = parts_->entities().find(first);
  const Entity* b = parts_->entities().find(second);
  return a != nullptr && b != nullptr ? parts_->state.stance(*a, *b) : Stance::hostile;
}

std::span<const std::string> World::groups_of(EntityId id) const {
  const Entity* entity = parts_->entities().find(id);
  if (entity == nullptr) return {};
  return parts_->entities().details[*entity].extras->affiliation.groups;
}

double World::score_of(EntityId id) const {
  const Entity* entity = parts_->entities().find(id);
  return entity == nullptr
             ? 0
             : score_at(tick(), *parts_->entities().details[*entity].violations, game());
}

std::optional<MatchEnded> World::ending() const {
  const std::optional<TeamId> winner = parts_->state.scripts.winner;
  return winner ? std::optional(MatchEnded{*winner}) : std::nullopt;
}

const std::vector<Wall>& World::named_walls() const { return parts_->state.named_walls; }

GroundPoint World::grid_cell() const {
  const auto [width, depth] = parts_->present().grid().cell_size();
  return {width, depth};
}

void World::list(std::vector<EntityView>& entities) const {
  const Entities& all = parts_->entities();
  entities.resize(all.size());
  auto view = entities.begin();
  for (const EntityTable::Listing listing : all.by_id())
    fill_view(all[listing.slot], tick(), all, *view++);
}

void World::list(std::vector<HazardView>& hazards) const {
  list_hazards(parts_->state, game(), hazards);
}

void World::look(EntityId observer, std::vector<Sighting>& sightings) const {
  sightings.clear();
  const Entities& entities = parts_->entities();
  const Entity* self = entities.find(observer);
  if (self == nullptr) return;
  SharedVision shared;
  std::vector<SeenSlot> seen;
  look_round(*self, parts_->vision_context(), parts_->present(), shared, seen);
  if (shares_vision(*self, game()) && entities.has_had_relations)
    apply_relations(*self, parts_->vision_context(), parts_->present(), seen);
  for (const auto [slot, sight] : seen)
    sightings.push_back({entities[slot].id, sight == Sight::fringe});
}

bool World::in_sight(const HazardView& hazard, std::span<const EntityId> observers) const {
  const VisionContext vision_context = parts_->vision_context();
  const Entity* tracked = parts_->entities().find(tracked_by(hazard, parts_->state));
  SharedVision shared;
  return std::ranges::any_of(observers, [&](EntityId id) {
    const Entity* observer = parts_->entities().find(id);
    return observer != nullptr && Eye(*observer, vision_context).sees(hazard) &&
           (tracked == nullptr ||
            sight_of(*observer, *tracked, vision_context, shared) != Sight::hidden);
  });
}

PathPlanned World::find_path(Position from, Position to,
                             std::optional<ArchetypeId> archetype) const {
  const bool known = !archetype || index_of(*archetype) < game().archetypes.size();
  if (!known || !in_world(from) || !in_world(to)) return {};
  Navigator navigator(*parts_->terrain,
                      archetype ? (*parts_->rules)[*archetype].walker : walker_of({}, game()));
  const bool flies = archetype && game()[*archetype].flies;
  const FoundPath path = flies ? find_flight(navigator, from, to, game().max_path_work)
                               : riposte::find_path(navigator, from, to, game().max_path_work);
  PathPlanned planned{.reaches = path.reaches, .partial = path.unfinished};
  planned.waypoints.reserve(path.waypoints.size());
  for (const Waypoint& waypoint : path.waypoints) planned.waypoints.push_back(waypoint.at);
  return planned;
}

std::span<const std::uint64_t> World::path_waits() const { return parts_->movement.path_waits; }

tl::expected<std::vector<EntityId>, Flaw> World::query(const Area& area, Moment moment) const {
  if (const auto flaws = check(area); !flaws.empty()) return tl::unexpected(flaws.front());
  if (!parts_->history.covers(moment))
    return tl::unexpected(
        Flaw{"moment", "must not be in the future, or older than the game's history"});
  const RewindView then = parts_->history.at(moment);
  SimdBuffer<std::uint32_t> found;
  then.find_in(PlacedArea(area), found);
  std::vector<EntityId> entities;
  for (const std::uint32_t bits : found) {
    const ColliderHandle handle(bits);
    const Entity& entity = parts_->entities()[handle.slot()];
    if (then.shows(entity) && then.is_live_hurtbox(handle) && then.collider(handle).layers != 0)
      entities.push_back(entity.id);
  }
  std::ranges::sort(entities);
  entities.erase(std::ranges::unique(entities).begin(), entities.end());
  return entities;
}

}  // namespace riposte
