// A whole server as its backend meets it, in wall time: referee/BODIES/ASKING/JOURNAL for verdicts,
// and recovery/BODIES/MODE for a restart.
#pragma once

namespace riposte::bench {

void register_referee();

}  // namespace riposte::bench
