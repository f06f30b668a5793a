// Reads the [conduct] table.
#pragma once

#include "document/node.hpp"

namespace riposte {

void read(const Node& node, Conduct& conduct);

}  // namespace riposte
