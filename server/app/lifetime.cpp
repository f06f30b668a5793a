#include "app/lifetime.hpp"

#include <unistd.h>

#include <condition_variable>
#include <csignal>

#include "app/server.hpp"
#include "config/exit_status.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

using namespace std::chrono_literals;

/// Beyond the time that a room may hang: for farewells, a slow disk and Agones.
constexpr auto time_to_finish = 10s;

sigset_t own_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

/// Lets those who are here play on, until they have gone, the time is up, or another signal comes.
void drain(Server& server, Duration time) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  log::info("draining", {{"for", format_duration(time)}});
  server.drain(deadline);
  const sigset_t signals = own_signals();
  const timespec pause{0, std::chrono::nanoseconds(50ms).count()};
  while (std::chrono::steady_clock::now() < deadline && !server.deserted()) {
    const int signal = sigtimedwait(&signals, nullptr, &pause);
    if (signal == SIGINT || signal == SIGTERM) return;
    if (signal == SIGHUP) server.reload_credentials();
  }
}

/// Ends the process, unless it is destroyed in time. A room that hangs would never let it stop.
std::jthread exit_after(Duration time) {
  return std::jthread([time](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
    if (stop.stop_requested()) return;
    log::error("stop_timed_out", {{"after", format_duration(time)}});
    std::this_thread::sleep_for(200ms);  // For the log's thread.
    std::_Exit(exit_status::check_failed);
  });
}

}  // namespace

void hold_signals() {
  const sigset_t signals = own_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

int await_stop(const std::function<void()>& on_hangup) {
  const sigset_t signals = own_signals();
  int signal = 0;
  while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) on_hangup();
  return signal;
}

int serve(const ServerOptions& options, ServedGame game) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // The log's reader may go away.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A write fails instead.
  std::unique_ptr<Server> server = Server::start(options, std::move(game));
  if (!server) return exit_status::unusable_input;
  if (options.agones.on) {
    server->report_to_agones([] {
      log::info("spent", {});
      kill(getpid(), SIGTERM);
    });
  }
  const int signal = await_stop([&] { server->reload_credentials(); });
  if (signal == SIGTERM && options.drain > Duration{}) drain(*server, options.drain);
  log::info("stopping", {{"signal", signal}});
  const std::jthread watchdog = exit_after(options.hang_timeout + time_to_finish);
  const bool whole = server->stop();
  log::info("stopped", {});
  return whole ? exit_status::done : exit_status::check_failed;
}

}  // namespace riposte
