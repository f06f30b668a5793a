// Brings back a room that was open when its server stopped.
#pragma once

#include "journal/replay.hpp"

namespace riposte::journal {

struct RecoveredRoom {
  /// It stands at the room's last tick, unless there is a problem.
  Replay replay;
  Mark mark;
  std::uint64_t last_result = 0;  ///< It can be past the mark, if there is a problem.
  bool closed = false;            ///< It had closed after all.
  std::string problem;            ///< Why it cannot go on.
};

/// Runs the ticks since its last checkpoint, and makes sure that they are on the disk.
/// A referee's are not run, since it starts empty.
RecoveredRoom recover(const fs::path& room, const Header& header);

}  // namespace riposte::journal
