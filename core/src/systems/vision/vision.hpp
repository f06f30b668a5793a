// The one rule of who sees whom, given range, walls, brush, stealth, reveals and shared vision.
// Whatever tells a client of an entity, or picks a target, asks it.
#pragma once

#include <vector>

#include "systems/step.hpp"

namespace riposte {

/// What there is to see, and what can hide it.
struct VisionContext {
  const State& state;
  const Terrain& terrain;
  bool counts_height = true;  ///< In ranges.

  [[nodiscard]] const Entities& entities() const { return state.entities; }
  [[nodiscard]] const Game& game() const { return state.entities.game(); }
  [[nodiscard]] bool walls_matter() const {
    return game().walls_block_vision && terrain.has_obstacles();
  }
};

inline VisionContext scenery_of(const Step& step) {
  return {step.state, step.terrain, step.corrections.has(Correction::ranges_count_height)};
}

inline bool shares_vision(const Entity& entity, const Game& game) {
  return game.shared_vision && entity.team != TeamId::none;
}

inline Length farthest_sight(const Game& game) { return game.view_range + game.view_hysteresis; }

inline bool is_sneaking(const Entity& entity) {
  return entity.has(Trait::stealth) && !entity.has(Trait::reveal);
}

/// Within which it sees those who sneak, in millimetres.
inline double detection_range(const Entity& entity, const Entities& entities) {
  return entities.attribute(entity, AttributeId::detection) * 1000;
}

/// What one entity sees by itself. It borrows both.
class Eye {
 public:
  /// Stealth and brush hide nobody from a friend. But a team is not shown one member's friends.
  enum class Looking : std::uint8_t { for_itself, for_its_team };

  Eye(const Entity& owner, const VisionContext& vision_context,
      Looking looking = Looking::for_itself)
      : owner_(owner),
        scenery_(vision_context),
        looking_(looking),
        at_(vision_context.entities().pose[owner].at),
        clear_(squared(vision_context.game().view_range)),
        farthest_(squared(farthest_sight(vision_context.game()))) {}

  [[nodiscard]] Sight sight_of(const Entity& other) const {
    const Sight sight = by_range(scenery_.entities().pose[other].at);
    return sight == Sight::hidden || is_concealed(other) ? Sight::hidden : sight;
  }
  /// Walls hide a projectile, but not an area: its victims must be able to step out of it.
  [[nodiscard]] bool sees(const HazardView& hazard) const;

  // The two halves of `sight_of`. range_kernels.hpp does the first for many at once, on the level.
  [[nodiscard]] Sight by_range(const Position& place) const {
    const std::uint64_t distance = squared_distance(place);
    return static_cast<Sight>(static_cast<int>(distance <= farthest_) +
                              static_cast<int>(distance <= clear_));
  }
  /// By stealth, by brush or by a wall.
  [[nodiscard]] bool is_concealed(const Entity& other) const;

  [[nodiscard]] bool detects(const Entity& other) const;

 private:
  static std::uint64_t squared(Length length) {
    return static_cast<std::uint64_t>(std::int64_t{length.count} * length.count);
  }
  [[nodiscard]] std::uint64_t squared_distance(const Position& place) const {
    return squared(place.x - at_.x) + squared(place.z - at_.z) +
           (scenery_.counts_height ? squared(place.y - at_.y) : 0);
  }
  [[nodiscard]] double distance_to(Position place) const {
    return scenery_.counts_height ? distance3(at_, place) : length(offset(at_, place));
  }
  [[nodiscard]] bool is_friend(const Entity& other) const {
    return looking_ == Looking::for_its_team
               ? allied(owner_.id, owner_.team, other)
               : scenery_.state.stance(owner_, other) == Stance::friendly;
  }
  [[nodiscard]] bool is_in_brush(const Entity& other) const;
  [[nodiscard]] bool is_walled_off(Position place) const;

  const Entity& owner_;
  const VisionContext& scenery_;
  Looking looking_;
  Position at_;
  std::uint64_t clear_;
  std::uint64_t farthest_;
};

struct SeenSlot {
  Slot slot = 0;
  Sight sight{};
};

/// For an observer that does not share vision.
Sight own_sight_of(const Entity& observer, const Entity& other,
                   const VisionContext& vision_context);

/// For one that does, given how well its team sees the other. A teammate who is no friend must be
/// seen with its own eyes, and so must a friend who hides from its team.
Sight with_relations(Sight by_team, const Entity& observer, const Entity& other,
                     const VisionContext& vision_context);
/// The same for all that its team sees, which it leaves in order of id.
void apply_relations(const Entity& observer, const VisionContext& vision_context,
                     const RewindView& present, std::vector<SeenSlot>& seen);
/// With shared vision, an entity sees all of its team, and what any living one of them sees.
Sight sight_of(const Entity& observer, const Entity& other, const VisionContext& vision_context,
               SharedVision& shared);

/// All that are not hidden from it, in order of id. `present` is the world's latest frame.
void look_round(const Entity& observer, const VisionContext& vision_context,
                const RewindView& present, SharedVision& shared, std::vector<SeenSlot>& seen);

/// Gives, in no set order, at least each slot whose entity stands within that range.
void find_near(Position at, Length range, const Rules& rules, const RewindView& present,
               SimdBuffer<std::uint32_t>& slots);

/// The entity that it follows or homes on, if any.
EntityId tracked_by(const HazardView& hazard, const State& state);

}  // namespace riposte
