// A world's entities. Each keeps one slot for life, by which the other phases refer to it.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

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

  [[nodiscard]] auto fields() const {
    return std::tie(slots_, by_id_, vacant_, removed_, last_id_);
  }

 private:
  std::vector<Entity> slots_;
  std::vector<Listing> by_id_;
  std::vector<Slot> vacant_;
  std::vector<Slot> removed_;
  std::uint64_t last_id_ = 0;
};

}  // namespace riposte
