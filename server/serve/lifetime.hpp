// Runs a server from its start until a signal has drained and stopped it.
#pragma once

#include <functional>

#include "net/options.hpp"

namespace riposte {

/// Call it before starting any thread, so that only these take SIGINT, SIGTERM and SIGHUP.
void hold_signals();
/// Waits for SIGINT or SIGTERM, and gives which it was.
int await_stop(const std::function<void()>& on_hangup);
/// Returns false, having logged why, if it cannot start.
[[nodiscard]] bool serve(const ServerOptions& options, ServedGame game);

}  // namespace riposte
