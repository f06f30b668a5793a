// Internal: a world between two steps, as columns by slot, with what has changed since the last
// look. The server's replication reads a world only through this.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "riposte/world.hpp"

namespace riposte {

class WorkingSet;

/// An entity's index in every column. It keeps one for life.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

/// How well one entity sees another.
enum class Sight : std::uint8_t {
  hidden,
  fringe,  ///< Past the view range, but within its hysteresis: it stays in view if it was.
  clear,
};

/// A set of slots.
class SlotBits {
 public:
  /// Makes room for those under that one.
  void reach(std::size_t slots) {
    if (words_.size() * 32 < slots) words_.resize((slots / 32) + 1);
  }
  /// There must be room for it.
  void add(Slot slot) { words_[slot / 32] |= 1U << (slot % 32); }
  void remove(Slot slot) { words_[slot / 32] &= ~(1U << (slot % 32)); }

  [[nodiscard]] bool has(Slot slot) const {
    return slot / 32 < words_.size() && (words_[slot / 32] >> (slot % 32) & 1U) != 0;
  }
  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }

 private:
  std::vector<std::uint32_t> words_;
};

/// After an update, any number of threads can call its const functions until the world steps.
class Publication {
 public:
  /// Each implies those before it.
  enum class Change : std::uint8_t {
    kit,        ///< Its kit may have changed.
    health,     ///< Its health has.
    condition,  ///< More of its condition has.
    entity,     ///< The slot has another entity, or none.
  };
  struct Dirty {
    Slot slot = 0;
    Change change{};
  };

  Publication();
  Publication(Publication&& other) noexcept;
  Publication& operator=(Publication&& other) noexcept;
  ~Publication();

  /// It borrows the world, which must be the last one at a later tick, or a copy of that.
  void update(const World& world);

  /// Since the update before, in order of slot.
  [[nodiscard]] std::span<const Dirty> dirty() const { return dirty_; }
  /// By slot. A vacant one has no id.
  [[nodiscard]] std::span<const EntityId> ids() const { return ids_; }
  [[nodiscard]] std::span<const Pose> poses() const { return poses_; }
  [[nodiscard]] const Condition& condition(Slot slot) const { return views_[slot]; }
  [[nodiscard]] ArchetypeId archetype(Slot slot) const { return views_[slot].archetype; }
  [[nodiscard]] EntityView view(Slot slot) const;
  [[nodiscard]] Gait gait(Slot slot) const;
  /// Those that hold an entity, in order of id.
  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
  /// `no_slot` if there is no such entity.
  [[nodiscard]] Slot slot_of(EntityId id) const;

  /// At least all within that range, in order of id.
  void find_near(Position at, Length range, std::vector<Slot>& slots) const;
  /// Whether anything but their teams may decide how two entities stand.
  [[nodiscard]] bool has_relations() const;
  /// Empty where it is what their teams alone would make it.
  [[nodiscard]] std::optional<Stance> unusual_stance(Slot observer, Slot other) const;

  /// Whether it sees what its team does. `look` then needs no candidates.
  [[nodiscard]] bool shares_vision(Slot observer) const;
  [[nodiscard]] Sight sight(Slot observer, Slot other) const;
  /// Without its team. With shared vision the dead have no sight, but this names a killer.
  [[nodiscard]] Sight own_sight(Slot observer, Slot other) const;
  /// Lists, in order of id, all that `sight` calls clear, and those on the fringe that it `saw`.
  /// The candidates are in that order too, and hold at least all
  /// within the view range and its hysteresis.
  void look(Slot observer, std::span<const Slot> candidates, const SlotBits& saw,
            std::vector<Slot>& seen) const;

  /// In order of id.
  [[nodiscard]] std::span<const HazardView> hazards() const { return hazards_; }
  /// The entity that the hazard follows or homes on, and whose place it would give away.
  [[nodiscard]] EntityId tracked_by(const HazardView& hazard) const;
  /// Leaves aside what it tracks. The hazard must be one of `hazards()`.
  [[nodiscard]] bool in_sight(Slot observer, const HazardView& hazard) const;

  /// What the world's next step and the next update read, if nothing happens but walking.
  void list_memory_of_step(WorkingSet& set) const;
  /// What is read for every client.
  void list_memory(WorkingSet& set) const;

 private:
  struct Parts;

  void note_change(Slot slot);
  void look_as_teams();

  const World::Parts* world_ = nullptr;
  std::unique_ptr<Parts> parts_;
  std::vector<Dirty> dirty_;
  std::vector<EntityId> ids_;
  std::span<const Pose> poses_;
  std::vector<EntityView> views_;  ///< Their poses are not kept up.
  std::vector<Slot> slots_;
  std::vector<HazardView> hazards_;
};

}  // namespace riposte
