// Damage and healing that a command asks for. They land at once, so that commands act in order.
#pragma once

#include <optional>

#include "combat/gathering.hpp"

namespace riposte {

/// Whom a command credits. Empty if it names an entity that does not exist.
std::optional<Source> source_named(EntityId id, const Step& step);

std::optional<Refusal> decree(const DealDamage& command, Gathering& gathering);
std::optional<Refusal> decree(const GiveHealing& command, Gathering& gathering);

}  // namespace riposte
