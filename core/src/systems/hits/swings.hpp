// Swings and dashes: bodies that are swept over each active tick, and hit each victim once.
#pragma once

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Lists where colliders end this tick: as commands hold them, or as a swing's keyframes have them.
void pose_colliders(PosedColliders& posed, Step& step);

/// Its hitboxes at close steps all along the swing, about the caster as it stands.
std::vector<Body> bodies_of_swing(const Swing& swing, const Entity& caster, const Step& step);

/// `age` is the ticks since the active window began.
void gather_swing(const Swing& swing, Tick age, CastState& casting, const StrikeContext& context,
                  HitCollector& collector);
void gather_dash(const Dash& dash, Tick age, CastState& casting, const StrikeContext& context,
                 HitCollector& collector);

}  // namespace riposte
