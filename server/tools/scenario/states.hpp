// Reads what a scenario expects of one entity at one time.
#pragma once

#include "tools/scenario/expectations.hpp"

namespace riposte::scenario {

/// Adds one expectation for each thing that it names.
void read_state(const Node& node, Script& script, const Wording& say,
                std::vector<StateExpectation>& states);

}  // namespace riposte::scenario
