// `riposte replay`: reads a journal through, runs it again, and exports its results.
#pragma once

#include "tools/review/rooms.hpp"

namespace riposte::review {

/// `events` is a file, "-" for standard output, or empty. Gives the exit status.
int run_replay(const Selection& selection, bool verify, const std::string& events);

}  // namespace riposte::review
