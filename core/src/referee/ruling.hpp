// Answers one question.
#pragma once

#include <functional>

#include "referee/track_index.hpp"
#include "rules/corrections.hpp"
#include "terrain/wall_history.hpp"

namespace riposte::referee {

/// The times that can be judged, both included.
struct Window {
  Time oldest{};
  Time now{};
};

/// What a question is judged against.
struct RefereeView {
  Window window;
  std::function<const Terrain&(Time)> terrain_at;
  std::span<const WallChange> wall_changes;
  TrackIndex& track_index;
  Corrections corrections;
};

/// What a `range` check measures, in millimetres.
double range_from(const Body& caster, Position origin, const Corrections& corrections);

/// It starts the cooldown that the question names, unless it refuses the cast.
tl::expected<Ruling, Flaw> rule_on(const Question& question, const RefereeView& view);

}  // namespace riposte::referee
