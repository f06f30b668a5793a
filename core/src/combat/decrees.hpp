// Damage and healing that a command asks for. They land with the tick's other blows.
#pragma once

#include <optional>
#include <vector>

#include "combat/gathering.hpp"

namespace riposte {

struct Decree {
  EntityId victim{};
  Source source;
  Effect effect;
};

/// Whom a command credits. Empty if it names an entity that does not exist.
std::optional<Source> source_named(EntityId id, const Step& step);

std::optional<Refusal> defer(const DealDamage& command, const Step& step,
                             std::vector<Decree>& decrees);
std::optional<Refusal> defer(const GiveHealing& command, const Step& step,
                             std::vector<Decree>& decrees);

void gather_decrees(std::span<const Decree> decrees, Gathering& gathering);

}  // namespace riposte
