// Carries out what handlers have asked for.
#pragma once

#include <deque>

#include "systems/commands/commands.hpp"
#include "systems/scripts/call.hpp"

namespace riposte {

bool is_dropped(const StatusInstance& held, const DropStatus& request);
/// Carries it out if it changes a resource, which is safe at any time, and says whether it has.
bool change_resource(const ScriptRequest& request, const Step& step);

/// Gives the words for a refusal. One whose unit has died or left meanwhile is dropped in silence.
/// `effects` keeps what its hits point at.
std::optional<std::string> carry_out(AskedRequest& asked, std::deque<Effect>& effects,
                                     HitCollector& collector);

/// What the last tick's handlers left for this one's commands phase.
struct ScheduledCommands {
  /// Takes them from the state.
  explicit ScheduledCommands(State& state);

  /// Takes each `CommandRefused` out of the events, from that one on.
  static std::vector<CommandRefused> take_refusals(std::size_t first, Events& events);
  /// Each refusal, these earlier ones included, is reported as its handler's failure.
  void accept(std::vector<CommandRefused> refusals, HitCollector& collector, Rounds& rounds,
              Deferred& deferred) const;

  std::vector<Command> commands;
  std::vector<std::string> handlers;  ///< That asked for each.
};

}  // namespace riposte
