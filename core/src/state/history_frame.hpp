// Where every collider was during one tick, with a grid over them. It never changes once built.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "broadphase/grid.hpp"
#include "geometry/sweep.hpp"
#include "riposte/events.hpp"
#include "state/entity_table.hpp"

namespace riposte {

/// What a frame keeps of an entity.
struct EntitySample {
  EntityId id = EntityId::none;
  ArchetypeId archetype{};
  Path path;
  ColliderSet colliders_on = 0;  ///< None when dead.
  bool guarding = false;
  bool invulnerable = false;
  bool operator==(const EntitySample&) const = default;
};

/// Names a collider for as long as its owner exists: a slot and an index, or one of the map's.
class ColliderHandle {
 public:
  static constexpr std::uint32_t index_bits = 6;
  static constexpr std::uint32_t fixed_bit = 1U << 30U;
  static_assert(max_colliders == 1U << index_bits);

  explicit ColliderHandle(std::uint32_t bits) : bits_(bits) {}
  ColliderHandle(Slot slot, std::uint32_t index) : bits_((slot << index_bits) | index) {}
  static ColliderHandle of_trigger(std::uint32_t index) {
    return ColliderHandle(fixed_bit | index);
  }

  [[nodiscard]] bool fixed() const { return (bits_ & fixed_bit) != 0; }
  [[nodiscard]] Slot slot() const { return bits_ >> index_bits; }
  [[nodiscard]] std::uint32_t index() const {
    return bits_ & (fixed() ? ~fixed_bit : (1U << index_bits) - 1);
  }
  [[nodiscard]] std::uint32_t bits() const { return bits_; }

 private:
  std::uint32_t bits_;
};

class HistoryFrame {
 public:
  /// A time within the tick, in 256ths.
  static constexpr int end_of_tick = 256;

  struct Saved {
    std::vector<EntitySample> samples;  ///< By slot.
    std::vector<std::pair<Slot, ColliderPose>> posed;
    bool operator==(const Saved&) const = default;
  };

  HistoryFrame(const Game& game, const Kernels& kernels) : game_(&game), grid_(kernels) {}

  [[nodiscard]] GroundPoint grid_cell() const {
    return {grid_.cell_size().first, grid_.cell_size().second};
  }

  void capture(const EntityTable& entities, Tick now);
  void restore(const Saved& saved);

  [[nodiscard]] const Saved& saved() const { return saved_; }
  [[nodiscard]] const Collider& collider(ColliderHandle handle) const;
  [[nodiscard]] Length most_travel() const { return Length(most_travel_); }
  [[nodiscard]] ColliderId id_of(ColliderHandle handle) const;
  [[nodiscard]] Body body(ColliderHandle handle, int time = end_of_tick) const;
  [[nodiscard]] Moving moving(ColliderHandle handle) const;
  [[nodiscard]] bool is_live_hurtbox(ColliderHandle handle) const;

  // The queries fill `found` with the bits of handles, in order, so an entity's come together.

  /// Every collider that the area hits at that time, switched on or not.
  void find_in(const PlacedArea& area, int time, Column<std::uint32_t>& found) const;
  /// Calls `visit(Slot)` for each entity whose body the area hits at the tick's end, in no set
  /// order.
  void for_each_body_in(const PlacedArea& area, Column<std::uint32_t>& found,
                        const auto& visit) const {
    grid_.query(
        area, 0, [&](std::uint32_t bits) { return area.judge(body(ColliderHandle(bits))).hit; },
        found);
    for (const std::uint32_t bits : found) {
      if (const ColliderHandle handle(bits); !handle.fixed() && handle.index() == 0)
        visit(handle.slot());
    }
  }
  /// At least every collider that came within `range` of a line during the tick.
  void find_along(Position from, Position to, Length range, Column<std::uint32_t>& found) const;
  /// At least every pair of colliders that make contact, as the bits of their handles.
  void find_pairs(Column<PairKey>& pairs) const;

 private:
  /// Relative to its owner.
  [[nodiscard]] Body local_body(ColliderHandle handle) const;
  void index();

  const Game* game_;
  Saved saved_;
  Grid grid_;                     ///< Its discs are named by the bits of their handles.
  std::int32_t most_travel_ = 0;  ///< Of any collider's centre.
};

}  // namespace riposte
