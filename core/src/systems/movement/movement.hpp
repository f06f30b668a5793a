// The movement phase.
#pragma once

#include <vector>

#include "systems/movement/journeys.hpp"
#include "systems/movement/stride_kernels.hpp"

namespace riposte {

/// Kept from one step to the next only for its capacity.
struct MovementMemory {
  StrideKernel stride_all;
  Solids solids;
  std::vector<Displacement> displacements;
  std::vector<Slot> slots;
  PathWaits path_waits{};  ///< Only for benchmarks to read.
};

/// Finds the paths that are waited for, carries on every dash and push, and turns and walks every
/// other entity that is able to.
void move_entities(MovementMemory& memory, Step& step);

}  // namespace riposte
