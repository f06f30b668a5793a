// A game, with what is compiled from it once and shared by a world and its checkpoints.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "broadphase/level.hpp"
#include "rules/brush_index.hpp"
#include "rules/handler_table.hpp"
#include "rules/skill_plan.hpp"
#include "terrain/locomotion.hpp"
#include "terrain/paths/navigator.hpp"
#include "terrain/terrain.hpp"

namespace riposte {

/// Commands cannot pose an entity's body, and swings pose only hitboxes.
inline bool can_be_posed(const Collider& collider, std::uint32_t index) {
  return index > 0 || collider.role == Role::hitbox;
}

Mobility mobility_of(const Archetype& archetype, const Game& game);

/// What the hot loops read of a collider. Lengths are millimetres.
struct ColliderPlan {
  std::int32_t radius = 0;  ///< Of a circle that holds its footprint.
  std::int32_t base = 0;    ///< Above its owner.
  std::int32_t height = 0;
  Layers layers = 0;
  Layers touches = 0;
  Filter filter;
  bool hurtbox = false;
  bool round = false;    ///< Its footprint fills that circle.
  bool on_axis = false;  ///< Its centre is always straight above or below its owner's.
  double multiplier = 1;
};

struct ArchetypePlan {
  Mobility mobility;
  Walker walker;
  std::vector<double> base_attributes;  ///< By id.
  bool directed = false;                ///< As an NPC, it does more than chase the nearest enemy.
};

struct StatusPlan {
  std::uint32_t occasions = 0;  ///< A bit for each on which it starts a skill or ends.
  Traits traits = 0;
  bool swaps = false;
  bool watched = false;  ///< It fades or is tethered, and so can change on any tick.
  bool has_extras = false;

  [[nodiscard]] bool heeds(Occasion occasion) const {
    return (occasions >> index_of(occasion) & 1U) != 0;
  }
};

class Rules {
 public:
  explicit Rules(std::shared_ptr<const Game> checked_game);

  const SkillPlan& operator[](SkillId id) const { return skills_[index_of(id)]; }
  const StatusPlan& operator[](StatusId id) const { return statuses_[index_of(id)]; }
  const ArchetypePlan& operator[](ArchetypeId id) const { return archetypes_[index_of(id)]; }

  [[nodiscard]] std::span<const ColliderPlan> colliders(ArchetypeId id) const {
    return {&collider(id, 0), (*game)[id].colliders.size()};
  }
  [[nodiscard]] const ColliderPlan& collider(ArchetypeId id, std::uint32_t index) const {
    return colliders_[(index_of(id) * most_colliders_) + index];
  }

  std::shared_ptr<const Game> game;
  std::vector<double> usual;           ///< By attribute.
  std::vector<ColliderPlan> triggers;  ///< The map's.
  StatusPlan any_status;               ///< What one status or another heeds.
  Length most_body_offset;     ///< Along the ground, of any archetype's body from its owner.
  std::size_t most_pools = 0;  ///< Of any archetype.
  std::vector<std::vector<SpawnPoint>> spawn_points;  ///< By the team that they name.
  bool has_channels = false;                          ///< Some skill is steered, held or tethered.
  bool has_threat = false;                            ///< Some archetype keeps a threat table.
  BrushIndex brush;
  HandlerTable handlers;

 private:
  std::vector<SkillPlan> skills_;
  std::vector<StatusPlan> statuses_;
  std::vector<ArchetypePlan> archetypes_;
  std::size_t most_colliders_ = 0;
  std::vector<ColliderPlan> colliders_;  ///< That many for each archetype.
};

}  // namespace riposte
