// What the phases that find hits know of a strike.
#pragma once

#include <algorithm>

#include "systems/step.hpp"

namespace riposte {

/// One strike of one source.
struct StrikeContext {
  const Source& source;
  const Entity* caster;  ///< Null if it has left.
  const Strike& strike;
  std::uint32_t index;
  Numbers numbers;
  RewindView then;       ///< At which it sees others.
  std::int32_t lag = 0;  ///< Of that moment, in 256ths of a tick.
  bool periodic = false;

  /// The share of its damage and healing that is left at that distance.
  [[nodiscard]] double falloff_at(double distance) const {
    const std::optional<Falloff>& falloff = strike.falloff;
    if (!falloff) return 1;
    const double start = real(numbers(falloff->from));
    const double share = std::clamp(
        (distance - start) / std::max(real(numbers(falloff->to)) - start, 1.0), 0.0, 1.0);
    return 1 + ((numbers(falloff->factor) - 1) * share);
  }
  /// How many victims it may have.
  [[nodiscard]] std::size_t most() const {
    return strike.targets.max_targets ? index_of(numbers(*strike.targets.max_targets)) : SIZE_MAX;
  }
};

}  // namespace riposte
