// Names a collider for as long as its owner exists: a slot and an index, or one of the map's.
#pragma once

#include <cstdint>

#include "state/entity.hpp"

namespace riposte {

class ColliderHandle {
 public:
  static constexpr std::uint32_t index_bits = 6;
  static constexpr std::uint32_t fixed_bit = 1U << 30U;
  static_assert(max_colliders == 1U << index_bits);

  ColliderHandle() = default;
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
  std::uint32_t bits_ = 0;
};

inline bool is_on(ColliderSet set, std::uint32_t index) { return (set >> index & 1U) != 0; }

}  // namespace riposte
