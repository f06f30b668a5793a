// The one place where hits take effect. A blow is a hit that is gathered but not yet applied.
#pragma once

#include <cstdint>
#include <span>

#include "world/step.hpp"

namespace riposte {

struct Blow {
  Slot victim = 0;
  std::uint32_t hurtbox = 0;
  CastId cast;
  std::uint32_t strike = 0;
  Position from;  ///< Where the caster stood.
};

/// A victim takes its blows heaviest first, then nearest first, then by lot. So neither the order
/// in which commands arrived nor the one in which entities joined decides who gets a kill.
void apply_blows(std::span<Blow> blows, Step& step);

}  // namespace riposte
