// `riposte view`: serves the arena's page for a journal.
#pragma once

#include <cstdint>

#include "tools/review/rooms.hpp"

namespace riposte {

/// On loopback, until SIGINT or SIGTERM. Gives the exit status.
int run_view(const review::Selection& selection, std::uint16_t port);

}  // namespace riposte
