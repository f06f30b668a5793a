// A report as one page, with no scripts and nothing to load.
#pragma once

#include "client_sim/report.hpp"

namespace riposte::sim {

std::string to_html(const Report& report);

}  // namespace riposte::sim
