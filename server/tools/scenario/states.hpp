// Reads what a scenario expects of one entity at one time.
#pragma once

#include "tools/scenario/expectations.hpp"

namespace riposte::scenario {

/// Adds one expectation for each thing that it names.
void read_state(const Node& node, Context& context, const Wording& say,
                std::vector<StateExpectation>& states);

void read_room_state(const Node& node, Context& context, const Wording& say,
                     std::vector<StateExpectation>& states);

/// Of a script's. A text that names an entity stands for that entity, and a list for a position.
ScriptValue read_expected_value(const Node& node, const Context& context);

}  // namespace riposte::scenario
