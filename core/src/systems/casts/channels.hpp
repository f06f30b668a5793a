// What can change in a cast that is under way: its aim, its release, its tether and hit-stop.
#pragma once

#include "systems/casts/aim.hpp"

namespace riposte {

/// Gives it a record, if it needs one and has none. A held cast's windups wait for its release.
/// Returns the tick from which they count.
Tick open_record(CastState& cast, const Numbers& numbers, const Step& step);
/// Once a second, it drops the records of casts whose doings are all over.
void forget_records(const Step& step);

/// Whether casting that skill again would aim the entity's cast afresh, or release it.
bool takes_new_aim(const Entity& entity, SkillId skill, const Step& step);
void aim_again(const Entity& entity, const Aimed& aimed, const Numbers& numbers, const Step& step);
/// For a script to read.
void note_move_order(const Entity& entity, Angle direction, const Step& step);

/// After all have moved: turns the casts that are steered, and ends those whose tether has broken.
void steer_casts(Step& step);
/// Before anything else in a tick: puts off by one tick the casts and staggers of those in
/// hit-stop.
void apply_hit_stop(const Step& step);

}  // namespace riposte
