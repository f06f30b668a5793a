// Answers one question.
#pragma once

#include "referee/track_index.hpp"
#include "terrain/terrain.hpp"

namespace riposte::referee {

/// The times that can be judged, both included.
struct Window {
  Time oldest{};
  Time now{};
};

/// It starts the cooldown that the question names, unless it refuses the cast.
tl::expected<Ruling, Flaw> rule_on(const Question& question, Window window, const Terrain& terrain,
                                   TrackIndex& track_index);

}  // namespace riposte::referee
