// Runs a server from its start until a signal has drained and stopped it.
#pragma once

#include <functional>

#include "game_file/served_game.hpp"
#include "hosting/options.hpp"

namespace riposte {

/// Call it before starting any thread, so that only these take SIGINT, SIGTERM and SIGHUP.
void hold_signals();
/// Waits for SIGINT or SIGTERM, and gives which it was.
int await_stop(const std::function<void()>& on_hangup);
/// Gives the exit status, having logged the cause of any failure.
[[nodiscard]] int serve(const ServerOptions& options, ServedGame game);

}  // namespace riposte
