// A report as JSON, and back again, so that shards can be merged.
#pragma once

#include "client_sim/report.hpp"

namespace riposte::sim {

std::string to_json(const Report& report);
tl::expected<Report, std::string> from_json(std::string_view text);

}  // namespace riposte::sim
