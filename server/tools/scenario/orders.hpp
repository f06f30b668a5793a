// Reads a scenario's entities and commands.
#pragma once

#include <map>

#include "riposte/v1/batch.pb.h"
#include "tools/scenario/context.hpp"

namespace riposte::scenario {

struct Order {
  /// A backend's action becomes a command only at its time, since it can depend on the world.
  std::variant<Command, v1::Item> what;
  EntityId who{};
  Place place;
};

/// By time. Those that place and set up the entities come before time 0.
using Orders = std::multimap<Tick, Order>;

/// Also gives the script its entities' names.
Orders read_orders(Fields& fields, Context& context);

}  // namespace riposte::scenario
