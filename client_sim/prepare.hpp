// The last step in making a plan, once its file and the flags have both had their say.
#pragma once

#include "client_sim/plan_file.hpp"

namespace riposte::sim {

/// Reads the files into the plan, and checks that its parts agree.
tl::expected<void, std::string> prepare(Plan& plan, const PlanFiles& files);

}  // namespace riposte::sim
