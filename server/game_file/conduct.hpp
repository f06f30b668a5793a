// Reads the [conduct] table.
#pragma once

#include "config/node.hpp"

namespace riposte {

void read(const Node& node, Conduct& conduct);

}  // namespace riposte
