#include "riposte/publication.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "systems/casts/kit.hpp"
#include "systems/vision/range_kernels.hpp"
#include "world/parts.hpp"
#include "world/views.hpp"

namespace riposte {
namespace {

/// All that a view or a kit is made from, but for the pose and the time. While this stays the same,
/// neither has to be made again.
struct ViewInputs {
  ViewInputs() = default;
  ViewInputs(const Entity& now, const Entities& entities)
      : entity(now),
        revisions(entities.casters.revisions()[now.slot] + entities.statuses.revisions()[now.slot] +
                  entities.details.revisions()[now.slot]),
        colliders_on(entities.colliders_on[now]) {}

  bool operator==(const ViewInputs&) const = default;

  Entity entity;
  std::uint64_t revisions = 0;
  ColliderSet colliders_on = 0;
};

bool changes_with_time(const Entity& entity, Tick next, const Entities& entities) {
  // An expression in a cost or a count of charges can read anything.
  return (entities.evaluator != nullptr && !entity.npc) || entity.staggered(next) ||
         entities.lists.casting.contains(entity) ||
         entities.lists.with_resources.contains(entity) || is_recharging(entity, next, entities);
}

struct TeamSight {
  std::vector<SeenSlot> seen;  ///< In order of id.
  std::vector<bool> hazards;
};

}  // namespace

struct Publication::Parts {
  std::shared_ptr<const int> world_identity;
  std::vector<ViewInputs> inputs;
  std::vector<bool> timed;
  std::vector<Gait> gaits;           ///< As of when each was last dirty.
  std::vector<std::uint32_t> ranks;  ///< By slot, its place in order of id.
  std::size_t sneaking = 0;          ///< How many are.
  bool uneven = false;               ///< Some entity is off the plane y = 0.
  std::vector<TeamSight> teams;      ///< By id. Empty unless vision is shared.
  SharedVision shared_vision;
  EntityView view;
};

Publication::Publication() : parts_(std::make_unique<Parts>()) {}
Publication::Publication(Publication&&) noexcept = default;
Publication& Publication::operator=(Publication&&) noexcept = default;
Publication::~Publication() = default;

void Publication::update(const World& world) {
  world_ = world.parts_.get();
  const Entities& entities = world_->entities();
  const std::size_t count = entities.slots().size();
  poses_ = entities.pose.all();
  ids_.resize(count);
  views_.resize(count);
  parts_->inputs.resize(count);
  parts_->timed.resize(count);
  parts_->gaits.resize(count);
  // Another world counts its revisions afresh.
  if (parts_->world_identity != world_->identity) {
    parts_->world_identity = world_->identity;
    parts_->timed.assign(count, true);
  }
  dirty_.clear();
  for (Slot slot = 0; slot < count; ++slot) {
    const Entity& entity = entities[slot];
    if (entity.id == EntityId::none && ids_[slot] == EntityId::none) continue;
    if (entity.id != ids_[slot] || parts_->timed[slot] ||
        ViewInputs(entity, entities) != parts_->inputs[slot])
      note_change(slot);
  }
  if (std::ranges::count(dirty_, Change::entity, &Dirty::change) > 0) {
    slots_.clear();
    parts_->ranks.resize(count);
    for (const auto [id, slot] : entities.by_id()) {
      parts_->ranks[slot] = static_cast<std::uint32_t>(slots_.size());
      slots_.push_back(slot);
    }
  }
  parts_->uneven =
      std::ranges::any_of(poses_, [](const Pose& pose) { return pose.at.y != Length{}; });
  list_hazards(world_->state, entities.game(), hazards_);
  if (entities.game().shared_vision) look_as_teams();
}

void Publication::note_change(Slot slot) {
  const Entities& entities = world_->entities();
  const Entity& entity = entities[slot];
  const bool vacant = entity.id == EntityId::none;
  const Tick now = world_->state.tick;
  ViewInputs& inputs = parts_->inputs[slot];
  parts_->sneaking -= is_sneaking(inputs.entity) ? 1U : 0U;
  inputs = vacant ? ViewInputs() : ViewInputs(entity, entities);
  parts_->sneaking += is_sneaking(inputs.entity) ? 1U : 0U;
  parts_->timed[slot] = !vacant && changes_with_time(entity, now + Tick{1}, entities);

  EntityView& view = parts_->view;
  if (!vacant) fill_view(entity, now, entities, view);
  if (!vacant) parts_->gaits[slot] = gait_of(entity, now, entities);
  Condition& before = views_[slot];
  const Health health_before = std::exchange(before.health, view.health);
  Change change = health_before == view.health ? Change::kit : Change::health;
  if (before != view) change = Change::condition;
  if (std::exchange(ids_[slot], entity.id) != entity.id) change = Change::entity;
  if (change >= Change::condition) std::swap(views_[slot], view);
  dirty_.push_back({slot, change});
}

void Publication::look_as_teams() {
  const VisionContext vision_context = world_->vision_context();
  SharedVision& shared = parts_->shared_vision;
  shared.index(vision_context);
  parts_->teams.resize(vision_context.game().teams.size() + 1);
  for (std::uint32_t id = 1; id < parts_->teams.size(); ++id) {
    const TeamId team{id};
    if (shared.members(team).empty()) continue;
    auto& [seen, hazards] = parts_->teams[id];
    look_round(vision_context.entities()[shared.members(team).front()], vision_context,
               world_->present(), shared, seen);
    hazards.clear();
    for (const HazardView& hazard : hazards_)
      hazards.push_back(hazard.team == team || shared.sees(team, hazard, vision_context));
  }
}

void Publication::list_memory_of_step(WorkingSet& set) const {
  world_->list_memory(set);
  set.add(parts_.get());
  set.add_all(parts_->inputs);
}

void Publication::list_memory(WorkingSet& set) const {
  const Entities& entities = world_->entities();
  set.add_all(ids_, slots_, parts_->ranks, parts_->gaits, entities.remainder.all(),
              entities.speed.all());
}

EntityView Publication::view(Slot slot) const {
  EntityView view = views_[slot];
  view.pose = poses_[slot];
  return view;
}

Gait Publication::gait(Slot slot) const {
  const Entities& entities = world_->entities();
  const Gait& last = parts_->gaits[slot];
  if (last.held > Tick{}) return gait_of(entities[slot], world_->state.tick, entities);
  const auto [x, z] = entities.remainder.all()[slot];
  return {entities.speed.all()[slot], x, z, last.held, last.displaced, last.rise};
}

Slot Publication::slot_of(EntityId id) const {
  const Entities& entities = world_->entities();
  if (id == EntityId::none || ids_.empty()) return no_slot;
  if (const Slot guess = entities.likely_slot(id); ids_[guess] == id) return guess;
  const Entity* entity = entities.find(id);
  return entity != nullptr ? entity->slot : no_slot;
}

void Publication::find_near(Position at, Length range, std::vector<Slot>& slots) const {
  static thread_local SimdBuffer<std::uint32_t> found;
  riposte::find_near(at, range, *world_->rules, world_->present(), found);
  for (std::uint32_t& slot : found) slot = parts_->ranks[slot];
  slots.clear();
  if (const std::size_t words = (slots_.size() / 64) + 1; words <= 8 * found.size()) {
    // Unless they are few among many, a set of bits sorts them quicker.
    static thread_local std::vector<std::uint64_t> set;
    set.assign(words, 0);
    for (const std::uint32_t rank : found) set[rank / 64] |= std::uint64_t{1} << (rank % 64);
    for (std::size_t word = 0; word < words; ++word) {
      for (std::uint64_t bits = set[word]; bits != 0; bits &= bits - 1)
        slots.push_back(slots_[(word * 64) + index_of(std::countr_zero(bits))]);
    }
  } else {
    std::ranges::sort(found);
    for (const std::uint32_t rank : found) slots.push_back(slots_[rank]);
  }
}

bool Publication::has_relations() const { return world_->entities().has_had_relations; }

std::optional<Stance> Publication::unusual_stance(Slot observer, Slot other) const {
  if (observer == no_slot || !has_relations()) return std::nullopt;
  const Entity& self = world_->entities()[observer];
  const Entity& seen = world_->entities()[other];
  const Stance stance = world_->state.stance(self, seen);
  const Stance usual = allied(self.id, self.team, seen) ? Stance::friendly : Stance::hostile;
  return stance != usual ? std::optional(stance) : std::nullopt;
}

bool Publication::shares_vision(Slot observer) const {
  return !parts_->teams.empty() && views_[observer].team != TeamId::none;
}

Sight Publication::own_sight(Slot observer, Slot other) const {
  const Entities& entities = world_->entities();
  return own_sight_of(entities[observer], entities[other], world_->vision_context());
}

Sight Publication::sight(Slot observer, Slot other) const {
  if (!shares_vision(observer)) return own_sight(observer, other);
  const std::vector<SeenSlot>& seen = parts_->teams[index_of(views_[observer].team)].seen;
  const auto found =
      std::ranges::lower_bound(seen, ids_[other], {}, [&](SeenSlot one) { return ids_[one.slot]; });
  const Sight by_team = found != seen.end() && found->slot == other ? found->sight : Sight::hidden;
  const Entities& entities = world_->entities();
  return with_relations(by_team, entities[observer], entities[other], world_->vision_context());
}

void Publication::look(Slot observer, std::span<const Slot> candidates, const SlotBits& saw,
                       std::vector<Slot>& seen) const {
  if (shares_vision(observer)) {
    seen.clear();
    std::span<const SeenSlot> sightings = parts_->teams[index_of(views_[observer].team)].seen;
    if (has_relations()) {
      static thread_local std::vector<SeenSlot> own;
      own.assign(sightings.begin(), sightings.end());
      apply_relations(world_->entities()[observer], world_->vision_context(), world_->present(),
                      own);
      sightings = own;
    }
    for (const auto [slot, sight] : sightings) {
      if (sight == Sight::clear || saw.has(slot)) seen.push_back(slot);
    }
    return;
  }
  const VisionContext vision_context = world_->vision_context();
  const Entities& entities = vision_context.entities();
  const Game& game = vision_context.game();
  seen.resize(candidates.size());
  seen.resize(simd_keep_in_range(
      {poses_, poses_[observer].at, game.view_range, farthest_sight(game), saw}, candidates, seen));
  if (parts_->uneven || parts_->sneaking > 0 || vision_context.walls_matter() ||
      !game.brush.empty()) {
    const Eye eye(entities[observer], vision_context);
    std::erase_if(seen, [&](Slot other) {
      return eye.by_range(poses_[other].at) < (saw.has(other) ? Sight::fringe : Sight::clear) ||
             eye.is_concealed(entities[other]);
    });
  }
  if (vision_context.state.reveals.size() == 0) return;
  const std::size_t unaided = seen.size();
  vision_context.state.reveals.for_each_shown(entities[observer].team, [&](EntityId id) {
    if (const Slot slot = slot_of(id); slot != no_slot) seen.push_back(slot);
  });
  if (seen.size() == unaided) return;
  std::ranges::sort(seen, {}, [&](Slot slot) { return ids_[slot]; });
  seen.erase(std::ranges::unique(seen).begin(), seen.end());
}

EntityId Publication::tracked_by(const HazardView& hazard) const {
  return riposte::tracked_by(hazard, world_->state);
}

bool Publication::in_sight(Slot observer, const HazardView& hazard) const {
  if (shares_vision(observer))
    return parts_->teams[index_of(views_[observer].team)]
        .hazards[index_of(&hazard - hazards_.data())];
  const VisionContext vision_context = world_->vision_context();
  return hazard.caster == ids_[observer] ||
         Eye(vision_context.entities()[observer], vision_context).sees(hazard);
}

}  // namespace riposte
