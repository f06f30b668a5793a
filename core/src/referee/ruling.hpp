// Answers one question.
#pragma once

#include "map/terrain.hpp"
#include "referee/ledger.hpp"

namespace riposte::referee {

/// The times that can be judged, both included.
struct Window {
  Time oldest{};
  Time now{};
};

/// It starts the cooldown that the question names, unless it refuses the cast.
tl::expected<Ruling, Flaw> rule_on(const Question& question, Window window, const Terrain& terrain,
                                   Ledger& ledger);

}  // namespace riposte::referee
