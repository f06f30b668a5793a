// Swings and dashes: bodies that are swept over each active tick, and hit each victim once.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Puts the hitboxes of each swing where its keyframes have them at the end of this tick.
void pose_hitboxes(Step& step);

/// Its hitboxes at close steps all along the swing, about the caster as it stands.
std::vector<Body> bodies_of_swing(const Swing& swing, const Entity& caster, const Game& game);

/// `age` is the ticks since the active window began.
void gather_swing(const Swing& swing, Tick age, CastState& casting, const StrikeContext& context,
                  HitCollector& collector);
void gather_dash(const Dash& dash, Tick age, CastState& casting, const StrikeContext& context,
                 HitCollector& collector);

}  // namespace riposte
