// Keeps each entity's score of offences, which decays, and raises alarms as it rises.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// `excess` is how far past the limit it went: in millimetres, or for a time in milliseconds.
void record_offence(const Entity& entity, Offence offence, double excess, Step& step);

double score_at(Tick now, const ViolationScore& violations, const Game& game);
/// To one that was that high that long ago.
void raise_score(const Entity& entity, double score, Tick ago, Step& step);

}  // namespace riposte
