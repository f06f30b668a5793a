// Reads a scenario's entities and commands.
#pragma once

#include <map>

#include "tools/scenario/script.hpp"

namespace riposte::scenario {

struct Order {
  Command command;
  EntityId who{};
  Place place;
};

/// By time. Those that place and set up the entities come before time 0.
using Orders = std::multimap<Tick, Order>;

/// Also gives the script its entities' names.
Orders read_orders(Fields& fields, Script& script);

}  // namespace riposte::scenario
