// Damage and healing that a command asks for. They land at once, so that commands act in order.
#pragma once

#include <optional>

#include "systems/hits/rounds.hpp"

namespace riposte {

/// Whom a command credits. Empty if it names an entity that does not exist.
std::optional<Source> source_named(EntityId id, const Step& step);

std::optional<Refusal> deal(const DealDamage& command, HitCollector& collector, Rounds& rounds);
std::optional<Refusal> deal(const GiveHealing& command, HitCollector& collector, Rounds& rounds);

}  // namespace riposte
