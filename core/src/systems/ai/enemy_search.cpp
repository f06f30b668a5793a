#include "systems/ai/enemy_search.hpp"

#include <limits>

#include "systems/casts/aim.hpp"
#include "systems/casts/skill_bar.hpp"
#include "systems/vision/shadows.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// A search that finds no more colliders than this is cheap enough as it is.
constexpr std::size_t few_colliders = 32;
/// What an index of enemies costs, for each entity.
constexpr std::size_t tries_to_index_enemies = 4;

bool can_affect_any(const Entity& npc, const Entity& other, const Step& step) {
  return any_on_bar(npc, step.entities, [&](const BarSlot& slot) {
    return can_affect(step.game[slot.skill], npc, other, step.state);
  });
}

}  // namespace

bool in_view(const Entity& entity, const Entity& other, const Step& step) {
  return !step.terrain.cuts(middle_of(step.entities.body(entity)),
                            middle_of(step.entities.body(other)));
}

bool can_fight(const Entity& npc, const Entity& other, const Step& step) {
  return step.state.stance(npc, other) == Stance::hostile && can_affect_any(npc, other, step) &&
         !hidden_from(npc, other, step, Sight::clear);
}

EnemySearch::NpcKind EnemySearch::kind_of(const Entity& npc) const {
  NpcKind kind{
      npc.team,
      npc.archetype,
      step_.entities.casters[npc].skills.size() == step_.game[npc.archetype].skills.size() &&
          !step_.rules.any_status.swaps,
      {},
      {}};
  if (step_.entities.teams_decide) return kind;
  const Affiliate affiliate = step_.state.affiliate_of(npc.id, npc.team, &npc);
  std::get<std::vector<std::string>>(kind) = affiliate.affiliation.groups;
  const bool owner_matters = npc.team == TeamId::none || step_.entities.has_had_relations;
  if (!affiliate.affiliation.relations.empty() || (affiliate.id != npc.id && owner_matters))
    std::get<EntityId>(kind) = affiliate.id;
  return kind;
}

/// No slot holds two entities on consecutive ticks.
void EnemySearch::for_each_hurtbox(const Entity& entity, const auto& visit) const {
  const RewindView then = last_tick();
  if (entity.slot >= then.slot_count()) return;
  for (std::uint32_t i = 0; i < step_.game[entity.archetype].colliders.size(); ++i) {
    if (then.is_live_hurtbox({entity.slot, i})) visit(then.body({entity.slot, i}));
  }
}

bool EnemySearch::consider(const Entity& npc, const Entity& other) {
  if (tags_ != 0 && (other.tags & tags_) == 0) return false;
  const Position from = step_.pose(npc).at;
  const Position to = step_.pose(other).at;
  if (from.y != to.y && step_.corrections.has(Correction::ranges_count_height) &&
      range_to(step_.entities.body(other), from) > real(aggro_))
    return false;
  const EnemyRank rank(step_.distance(from, to), step_.lot_of(other.id), other.id);
  if ((best_ && rank >= *best_) || !can_fight(npc, other, step_) || !in_view(npc, other, step_))
    return false;
  best_ = rank;
  return true;
}

std::array<PointTree, 3> EnemySearch::index_enemies(const Entity& npc) const {
  const bool usual_skills = std::get<bool>(kind_of(npc));
  const bool shares = shares_vision(npc, step_.game);
  // Then all of its team see the same.
  const bool sees_alike = shares && !step_.entities.has_had_relations;
  const EntityId leader = step_.state.affiliate_of(npc.id, npc.team, &npc).id;
  std::array<PointTree, 3> trees;
  for (const Entity& other : step_.entities.slots()) {
    // This NPC and its summons may be enemies of the others of its kind.
    const bool own = step_.entities.teams_decide
                         ? &other == &npc && npc.team == TeamId::none
                         : step_.state.affiliate_of(other.id, other.team, &other).id == leader;
    const bool enemy = own || (step_.state.stance(npc, other) == Stance::hostile &&
                               (!usual_skills || can_affect_any(npc, other, step_)));
    if (!other.alive() || !enemy || (sees_alike && hidden_from(npc, other, step_, Sight::clear)))
      continue;
    TreePoint point{middle_of(step_.entities.body(other)), other.slot, -1, 0,
                    step_.lot_of(other.id)};
    for_each_hurtbox(other, [&](const Body& body) {
      point.reach = std::max(point.reach,
                             length(offset(point.at, body.at)) + bounding_radius(body.shape) + 1);
    });
    Exposure exposure = is_sneaking(other) ? Exposure::in_detection_range : Exposure::in_view_range;
    if (shares || step_.state.reveals.shows(other.id, npc.team)) exposure = Exposure::anywhere;
    if (point.reach >= 0) trees.at(index_of(exposure)).add(point);
  }
  for (PointTree& tree : trees) tree.build();
  return trees;
}

void EnemySearch::search(const std::array<PointTree, 3>& trees, const Entity& npc, Length aggro,
                         const PlacedArea& around) {
  constexpr double anywhere = std::numeric_limits<double>::max();
  const double view = step_.corrections.has(Correction::npcs_need_sight)
                          ? real(step_.game.view_range) + 1
                          : anywhere;
  const double detection = detection_range(npc, step_.entities);
  const std::array ranges{anywhere, view, detection > 0 ? std::min(view, detection) : -1};

  const Position eye = middle_of(step_.entities.body(npc));
  Shadows shadows(&step_.terrain, eye);
  for (std::size_t exposure = 0; exposure < trees.size(); ++exposure) {
    trees.at(exposure).search(
        eye,
        [&](const Region& region, double distance) {
          return distance <= std::min(ranges.at(exposure), real(aggro) + region.reach) &&
                 (!best_ || EnemyRank(distance, region.lot, {}) < *best_) && !shadows.cover(region);
        },
        [&](const TreePoint& point, double /*distance*/) {
          const Entity& other = step_.entities[point.id];
          bool near = false;
          for_each_hurtbox(other, [&](const Body& body) { near |= around.judge(body).hit; });
          if (near && !consider(npc, other)) shadows.note_failure();
        });
  }
}

EntityId EnemySearch::nearest(const Entity& npc, Length aggro, Tags tags) {
  best_.reset();
  aggro_ = aggro;
  tags_ = tags;
  const Area circle{Circle{aggro}, step_.pose(npc).at};
  const PlacedArea around(circle);
  const auto known = by_kind_.empty() ? by_kind_.end() : by_kind_.find(kind_of(npc));
  const auto* trees = known != by_kind_.end() ? &known->second.trees : nullptr;
  if (trees != nullptr && *trees) {
    search(**trees, npc, aggro, around);
  } else {
    last_tick().find_in(around, found_);
    for (const std::uint32_t bits : found_) {
      const ColliderHandle handle(bits);
      const Entity& other = step_.entities[handle.slot()];
      if (other.alive() && step_.state.stance(npc, other) == Stance::hostile &&
          step_.rules.collider(other.archetype, handle.index()).hurtbox)
        consider(npc, other);
    }
    if (found_.size() > few_colliders) {
      Enemies& enemies = by_kind_[kind_of(npc)];
      enemies.tried += found_.size();
      if (enemies.tried > tries_to_index_enemies * step_.entities.slots().size())
        enemies.trees = index_enemies(npc);
    }
  }
  return best_ ? std::get<EntityId>(*best_) : EntityId::none;
}

}  // namespace riposte
