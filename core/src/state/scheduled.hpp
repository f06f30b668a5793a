// What skills and scripts have left for a later tick, as plain data.
#pragma once

#include <map>
#include <string>

#include "state/components.hpp"

namespace riposte {

/// An entity that appears in the next spawn phase.
struct PendingSpawn {
  Spawn spawn;
  Source source;  ///< It adds the statuses.
  bool commandable = false;
  int most = 0;                   ///< Of that skill's that its owner may have. 0 for any number.
  std::optional<Health> health;   ///< Only a copy has this,
  std::vector<SkillSlot> skills;  ///< and these.
  std::vector<StatusId> statuses;
  ScriptValues variables;
  March march;
};

/// One that moves or removes an entity, and so must wait for the next commands phase.
struct ScheduledCommand {
  Command command;
  std::string handler;  ///< That asked for it.
};

struct ScriptTimer {
  Tick due;
  Source source;
  ScriptValue value;
};

struct ScriptState {
  ScriptValues variables;                                          ///< The room's.
  std::map<std::pair<EntityId, std::string>, ScriptTimer> timers;  ///< By entity and name.
  std::vector<ScheduledCommand> commands;
  std::optional<TeamId> winner;  ///< Once the match has ended.
};

}  // namespace riposte
