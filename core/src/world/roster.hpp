// A world's entities. Each keeps one slot for life, by which the other phases refer to it.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include <algorithm>
#include "world/entity.hpp"

namespace riposte {

using Slot = std::uint32_t;

class Roster {
 public:
  struct Listing {
    EntityId id;
    Slot slot;
    bool operator==(const Listing&) const = default;
  };

  /// A blank entity with a fresh id.
  Entity& add();
  void remove(Entity& entity);
  /// Frees the slots of the removed. It comes after a tick's additions, so that no slot holds two
  /// entities on consecutive ticks, and contacts cannot take one for the other.
  void tidy();

  void skip_ids_to(std::uint64_t last) { last_id_ = std::max(last_id_, last); }

  [[nodiscard]] const Entity* find(EntityId id) const;
  [[nodiscard]] Entity* find(EntityId id);

  [[nodiscard]] Slot slot_of(const Entity& entity) const {
    return static_cast<Slot>(&entity - slots_.data());
  }
  [[nodiscard]] std::span<Entity> slots() { return slots_; }
  [[nodiscard]] std::span<const Entity> slots() const { return slots_; }
  [[nodiscard]] std::span<const Listing> by_id() const { return by_id_; }
  [[nodiscard]] std::size_t size() const { return by_id_.size() - removed_.size(); }

  bool operator==(const Roster&) const = default;

  /// Whether its lists agree with each other, as they do between steps.
  [[nodiscard]] bool is_sound() const;

  template <class Self>
  [[nodiscard]] static auto fields(Self& self) {
    return std::tie(self.slots_, self.by_id_, self.vacant_, self.removed_, self.last_id_);
  }

 private:
  std::vector<Entity> slots_;
  std::vector<Listing> by_id_;
  std::vector<Slot> vacant_;
  std::vector<Slot> removed_;
  std::uint64_t last_id_ = 0;
};

}  // namespace riposte
