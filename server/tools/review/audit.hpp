// `riposte audit`: ranks a journal's players by their violations, hit rate and use of rewind.
#pragma once

#include "tools/review/rooms.hpp"

namespace riposte::review {

/// `sort` is "violations", "hit-rate" or "rewind". Gives the exit status.
int run_audit(const Selection& selection, const std::string& sort, bool json);

}  // namespace riposte::review
