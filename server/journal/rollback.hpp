// Puts a room that cannot be recovered back to a checkpoint, so that the next server can take it
// up.
//
// Nothing is removed from its journal. Results keep their numbers, and ticks never go back: the
// world runs on from the checkpoint, with no commands, until it has passed the room's last tick.
#pragma once

#include <tl/expected.hpp>

#include "journal/journal.hpp"

namespace riposte::journal {

struct Rollback {
  Mark checkpoint;
  Mark end;  ///< Of what has been undone.
};

/// Uses the last checkpoint at or before that tick that loads and runs. `room` is a folder of that
/// journal, and the change is on the disk once the journal has finished.
tl::expected<Rollback, std::string> roll_back(const fs::path& room, Tick latest, Journal& journal);

}  // namespace riposte::journal
