// `riposte resume`: lets the next server take up a room that has failed, or is damaged.
#pragma once

#include "tools/review/rooms.hpp"

namespace riposte::review {

struct ResumeOptions {
  bool retry = false;             ///< It is to be recovered as it is, with nothing undone.
  std::int64_t tick = INT64_MAX;  ///< Otherwise, the latest that its checkpoint can be.
};

/// Gives the exit status.
int run_resume(const Selection& selection, const ResumeOptions& options);

}  // namespace riposte::review
