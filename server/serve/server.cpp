#include "serve/server.hpp"

#include <sys/resource.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <csignal>

#include "admin/admin_port.hpp"
#include "common/descriptors.hpp"
#include "log/log.hpp"
#include "net/listener.hpp"
#include "net/lobby.hpp"
#include "riposte/v1/control.pb.h"
#include "riposte/v1/session.pb.h"

namespace riposte {
namespace {

/// When the cores are all busy, a room's tick comes before a handshake.
constexpr int lobby_niceness = 10;

/// Threads that run one context until they are told to finish, and it has no work left.
class Crew {
 public:
  explicit Crew(unsigned size) : context(static_cast<int>(size)), size_(size) {}

  void start(int niceness = 0) {
    while (threads_.size() < size_) {
      threads_.emplace_back([this, niceness] {
        const auto self = static_cast<id_t>(gettid());
        if (niceness != 0)
          setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + niceness);
        context.run();
      });
    }
  }

  void finish(std::function<void()> last_work) {
    asio::post(strand, std::move(last_work));
    on_duty_.reset();
    threads_.clear();
  }

  asio::io_context context;
  const Strand strand{context.get_executor()};

 private:
  unsigned size_;
  asio::executor_work_guard<asio::io_context::executor_type> on_duty_{context.get_executor()};
  std::vector<std::jthread> threads_;
};

/// One of the server's ports, and the flags that are about it.
struct Port {
  Address address;
  bool has_keys = false;
  std::string address_flags;
  std::string key_flag;
};

/// Null, having logged why, if it cannot or must not listen there. Its sockets belong to `home`.
std::unique_ptr<Listener> listen(const Port& port, bool insecure, bool tls, const Strand& strand,
                                 asio::io_context& home, Listener::Taker take) {
  const std::string address = format_address(port.address);
  const auto refuse = [&](const std::string& error, const std::string& mend) {
    log::error("cannot_listen", {{"address", address}, {"error", error}, {"mend", mend}});
    return nullptr;
  };
  try {
    const tcp::endpoint endpoint =
        *tcp::resolver(home).resolve(port.address.host, std::to_string(port.address.port)).begin();
    const bool exposed = !endpoint.address().is_loopback();
    if (exposed && !port.has_keys && !insecure)
      return refuse("it would be open to anyone who can reach it",
                    "give " + port.key_flag + ", or --insecure");
    if (exposed && !tls)
      log::warning("no_tls",
                   {{"bind", port.address.host},
                    {"mend", "give --tls-cert, unless a proxy or the network protects it"}});
    return std::make_unique<Listener>(strand, home, endpoint, std::move(take));
  } catch (const boost::system::system_error& failure) {
    return refuse(failure.code().message(), "choose another " + port.address_flags);
  }
}

Address address_of_listener(const Listener& listener) {
  return {listener.endpoint().address().to_string(), listener.endpoint().port()};
}

/// Protobuf builds a file's descriptors on their first use, under a lock. That must not be in a
/// tick.
void build_descriptors(const google::protobuf::FileDescriptor& file) {
  for (int i = 0; i < file.dependency_count(); ++i) build_descriptors(*file.dependency(i));
  google::protobuf::MessageFactory::generated_factory()->GetPrototype(file.message_type(0));
}

sigset_t own_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

struct Server::Parts {
  Parts(ServerOptions chosen, ServedGame game, std::unique_ptr<journal::Journal> opened,
        std::unique_ptr<Vault> loaded)
      : options(std::move(chosen)),
        vault(std::move(loaded)),
        journal(std::move(opened)),
        directory(rooms.context, options, std::move(game), journal.get()) {}

  const ServerOptions options;
  const std::unique_ptr<Vault> vault;
  Crew rooms{options.threads};
  Crew door{1};
  Crew admin{1};
  std::unique_ptr<journal::Journal> journal;
  Directory directory;
  Lobby lobby{door.strand, options.limits, *vault, directory};
  AdminPort admin_port{admin.strand, options, *vault, directory};
  std::unique_ptr<Listener> game_listener;
  std::unique_ptr<Listener> admin_listener;
  Address admin_address;
};

std::unique_ptr<Server> Server::start(ServerOptions options, ServedGame game) {
  auto vault = std::make_unique<Vault>(options.credentials);
  if (const auto loaded = vault->load(); !loaded) {
    log::error("bad_credentials", {{"error", loaded.error()}});
    return nullptr;
  }
  auto journal = options.journal.folder.empty() ? nullptr : journal::Journal::open(options.journal);
  if (!journal) {
    log::error("cannot_journal",
               {{"folder", options.journal.folder.string()}, {"error", journal.error()}});
    return nullptr;
  }
  const std::uint64_t descriptors = raise_descriptor_limit();
  const std::shared_ptr<const Game> rules = game.game;
  const std::shared_ptr<const Credentials> keys = vault->current();
  auto parts = std::make_unique<Parts>(std::move(options), std::move(game), std::move(*journal),
                                       std::move(vault));

  const ServerOptions& chosen = parts->options;
  parts->game_listener =
      listen({chosen.game, !keys->token_keys.empty(), "--bind or --port", "--token-key"},
             chosen.insecure, keys->tls != nullptr, parts->door.strand, parts->rooms.context,
             std::bind_front(&Lobby::take, &parts->lobby));
  if (!parts->game_listener) return nullptr;
  parts->admin_listener = listen(
      {chosen.admin, !keys->admin_keys.empty(), "--admin-bind or --admin-port", "--admin-key"},
      chosen.insecure, keys->tls != nullptr, parts->admin.strand, parts->admin.context,
      std::bind_front(&AdminPort::take, &parts->admin_port));
  if (!parts->admin_listener) return nullptr;
  const Address game_address = address_of_listener(*parts->game_listener);
  parts->admin_address = address_of_listener(*parts->admin_listener);

  build_descriptors(*v1::ServerMessage::descriptor()->file());
  build_descriptors(*v1::Response::descriptor()->file());
  parts->rooms.start();
  parts->directory.recover();
  log::info("listening", {{"address", format_address(game_address)},
                          {"admin", format_address(parts->admin_address)},
                          {"game", rules->name},
                          {"tick_rate", rules->tick_rate},
                          {"threads", chosen.threads},
                          {"descriptors", descriptors},
                          {"token_keys", keys->token_keys.size()},
                          {"admin_keys", keys->admin_keys.size()},
                          {"tls", keys->tls ? "on" : "off"}});
  parts->door.start(lobby_niceness);
  parts->admin.start();
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop its threads must abort.
Server::~Server() {
  Parts& parts = *parts_;
  parts.door.finish([&] {
    parts.game_listener->close();
    parts.lobby.close();
  });
  parts.rooms.finish([&] { parts.directory.stop(); });
  // The admin port comes last, so that its backends get the last results.
  parts.journal.reset();
  parts.admin.finish([&] {
    parts.admin_listener->close();
    parts.admin_port.close();
  });
}

const Address& Server::admin_address() const { return parts_->admin_address; }

void Server::reload_credentials() {
  if (const auto loaded = parts_->vault->load()) {
    log::info("credentials_reloaded", {});
  } else {
    log::error("credentials_not_reloaded", {{"error", loaded.error()}});
  }
}

void hold_signals() {
  const sigset_t signals = own_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

bool serve(ServerOptions options, ServedGame game) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // The log's reader may go away.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A write fails instead.
  std::unique_ptr<Server> server = Server::start(std::move(options), std::move(game));
  if (!server) return false;
  const sigset_t signals = own_signals();
  int signal = 0;
  while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) server->reload_credentials();
  log::info("stopping", {{"signal", signal}});
  server.reset();
  log::info("stopped", {});
  return true;
}

}  // namespace riposte
