// A hash of the whole state, which is the same on every platform.
#pragma once

#include <cstdint>

#include "world/step.hpp"

namespace riposte {

std::uint64_t hash_of(const State& state);

}  // namespace riposte
