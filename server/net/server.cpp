#include "net/server.hpp"

#include <csignal>
#include <vector>

#include <boost/asio/signal_set.hpp>

#include "common/descriptors.hpp"
#include "log/log.hpp"
#include "net/listener.hpp"
#include "net/lobby.hpp"

namespace riposte {

namespace {

void mask_stop_signals(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(how, &signals, nullptr);
}

}  // namespace

void hold_stop_signals() { mask_stop_signals(SIG_BLOCK); }

bool serve(const ServedGame& game, const ServerOptions& options) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // The log's reader may go away.
  const std::uint64_t descriptors = raise_descriptor_limit();
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A write fails instead.
  auto journal = options.journal.folder.empty() ? nullptr : journal::Journal::open(options.journal);
  if (!journal) {
    log::error("cannot_journal",
               {{"folder", options.journal.folder.string()}, {"error", journal.error()}});
    return false;
  }
  asio::io_context context(static_cast<int>(options.threads));
  const Strand strand(context.get_executor());
  Lobby lobby(strand, game, options, journal->get());

  std::optional<Listener> listener;
  try {
    const tcp::endpoint endpoint =
        *tcp::resolver(context).resolve(options.bind, std::to_string(options.port)).begin();
    listener.emplace(strand, endpoint, [&](tcp::socket socket, bool affordable) {
      lobby.take(std::move(socket), affordable);
    });
  } catch (const boost::system::system_error& failure) {
    log::error("cannot_listen", {{"address", format_address({options.bind, options.port})},
                                 {"error", failure.code().message()},
                                 {"mend", "choose another --bind or --port"}});
    return false;
  }

  asio::signal_set signals(strand, SIGINT, SIGTERM);
  signals.async_wait([&](const ErrorCode& /*error*/, int signal) {
    log::info("stopping", {{"signal", signal}});
    listener->close();
    lobby.close();
  });
  const tcp::endpoint bound = listener->endpoint();
  log::info("listening", {{"address", format_address({bound.address().to_string(), bound.port()})},
                          {"game", game.game->name},
                          {"tick_rate", game.game->tick_rate},
                          {"threads", options.threads},
                          {"descriptors", descriptors}});

  // They end when the last connection has closed.
  std::vector<std::jthread> pool;
  pool.reserve(options.threads);
  for (unsigned i = 0; i < options.threads; ++i)
    pool.emplace_back([&] {
      mask_stop_signals(SIG_UNBLOCK);
      context.run();
    });
  pool.clear();
  journal->reset();
  log::info("stopped", {});
  return true;
}

}  // namespace riposte
