// Sets and cancels timers, for a unit or for the room.
#pragma once

#include <algorithm>

#include "script/values.hpp"

namespace riposte::script {

inline std::string timer_named(const Argument& name) {
  const std::vector<std::string>& timers = name.machine().declared.timers;
  name.machine().charge(timers.size() / 8);
  if (std::ranges::find(timers, name.text()) == timers.end())
    name.machine().fail(unknown_name("function timer.NAME for the timer", name.text(),
                                     std::vector<std::string_view>(timers.begin(), timers.end())));
  return std::string(name.text());
}

/// Its time, its name and its value start at that place on the stack.
inline SetTimer read_timer(Machine& machine, EntityId owner, int first) {
  const Duration delay = Argument(machine, first, "the time").time();
  return {owner, timer_named(Argument(machine, first + 1, "the timer's name")), delay,
          Argument(machine, first + 2, "the timer's value").value()};
}

}  // namespace riposte::script
