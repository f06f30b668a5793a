// The commands that change groups and relations.
#pragma once

#include "systems/commands/commands.hpp"

namespace riposte {

MaybeRefusal obey(const JoinGroup& command, Entity& entity, Step& step);
MaybeRefusal obey(const LeaveGroup& command, Entity& entity, Step& step);
MaybeRefusal set_relation(const SetRelation& command, Step& step);

/// Ends the attacks on those who are no longer enemies, if any relation has changed.
void end_settled_fights(const Step& step);

}  // namespace riposte
