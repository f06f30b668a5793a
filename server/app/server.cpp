#include "app/server.hpp"

#include "admin/admin_port.hpp"
#include "admin/live_rooms.hpp"
#include "agones/agent.hpp"
#include "app/game_watcher.hpp"
#include "hosting/lobby.hpp"
#include "net/lane_port.hpp"
#include "net/ports.hpp"
#include "net/thread_group.hpp"
#include "ops/log.hpp"
#include "riposte/v1/control.pb.h"
#include "riposte/v1/session.pb.h"
#include "transport/descriptors.hpp"

namespace riposte {
namespace {

/// When the cores are all busy, a room's tick comes before a handshake.
constexpr int lobby_niceness = 10;
/// A free TCP port's number may be taken for UDP.
constexpr int tries_for_free_ports = 20;

/// Protobuf builds a file's descriptors on their first use, under a lock. That must not be in a
/// tick.
void build_descriptors(const google::protobuf::FileDescriptor& file) {
  for (int i = 0; i < file.dependency_count(); ++i) build_descriptors(*file.dependency(i));
  google::protobuf::MessageFactory::generated_factory()->GetPrototype(file.message_type(0));
}

}  // namespace

struct Server::Parts {
  Parts(ServerOptions chosen, ServedGame game, std::unique_ptr<journal::Journal> opened,
        std::unique_ptr<CredentialStore> loaded)
      : options(std::move(chosen)),
        credential_store(std::move(loaded)),
        journal(std::move(opened)),
        directory(rooms.context, options, std::move(game), journal.get()) {}

  /// These two say whether they could, and otherwise log why.
  bool listen_for_players();
  bool listen_on_all_ports();

  const ServerOptions options;
  const std::unique_ptr<CredentialStore> credential_store;
  ThreadGroup rooms{"rooms", options.threads};
  ThreadGroup lobby_thread{"lobby", 1};
  ThreadGroup lanes{"lanes", 1};
  ThreadGroup admin{"admin", 1};
  std::unique_ptr<LanePort> lane_port;  ///< Null with --no-udp.
  std::unique_ptr<journal::Journal> journal;
  Directory directory;
  Lobby lobby{lobby_thread.strand, options.limits, *credential_store, directory};
  RequestRouter router{admin.strand, options, directory};
  GameWatcher watcher{admin.strand, router};
  viewer::LiveRooms room_source{directory, router, *credential_store};
  viewer::Site site{admin.strand, room_source};
  AdminPort admin_port{admin.strand, *credential_store, site, &router};
  std::unique_ptr<Listener> game_listener;
  std::unique_ptr<Listener> web_listener;
  std::unique_ptr<Listener> admin_listener;
  Address admin_address;
  std::optional<agones::Agent> agones;
};

bool Server::Parts::listen_for_players() {
  const std::shared_ptr<const Credentials> keys = credential_store->current();
  for (int tries = options.game.port == 0 ? tries_for_free_ports : 1;; --tries) {
    game_listener =
        listen({options.game, !keys->token_keys.empty(), "--bind or --port", "--token-key"},
               options.insecure, keys->tls != nullptr, lobby_thread.strand, rooms.context,
               [this](tcp::socket socket, bool affordable) {
                 lobby.take_tcp(lane_port.get(), std::move(socket), affordable);
               });
    if (!game_listener || options.no_udp) return game_listener != nullptr;
    try {
      lane_port = std::make_unique<LanePort>(lanes.strand, game_listener->endpoint());
      return true;
    } catch (const boost::system::system_error& failure) {
      if (tries == 1) {
        log_cannot_listen(options.game, "UDP: " + failure.code().message(),
                          "choose another --port, or give --no-udp");
        return false;
      }
      game_listener->close();
      lobby_thread.context.poll();  // Its last handler must not outlive it.
    }
  }
}

bool Server::Parts::listen_on_all_ports() {
  if (!listen_for_players()) return false;
  const std::shared_ptr<const Credentials> keys = credential_store->current();
  web_listener = listen({{options.game.host, options.web_port},
                         !keys->token_keys.empty(),
                         "--web-port",
                         "--token-key"},
                        options.insecure, keys->tls != nullptr, lobby_thread.strand, rooms.context,
                        std::bind_front(&Lobby::take_websocket, &lobby, options.insecure));
  if (!web_listener) return false;
  room_source.web_port = web_listener->endpoint().port();
  room_source.web_address = options.web_address;
  admin_listener = listen(
      {options.admin, !keys->admin_keys.empty(), "--admin-bind or --admin-port", "--admin-key"},
      options.insecure, keys->tls != nullptr, admin.strand, admin.context,
      std::bind_front(&AdminPort::take, &admin_port));
  return admin_listener != nullptr;
}

std::unique_ptr<Server> Server::start(ServerOptions options, ServedGame game) {
  auto credential_store = std::make_unique<CredentialStore>(options.credentials);
  if (const auto loaded = credential_store->load(); !loaded) {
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
  const std::shared_ptr<const Credentials> keys = credential_store->current();
  auto parts = std::make_unique<Parts>(std::move(options), std::move(game), std::move(*journal),
                                       std::move(credential_store));

  if (!parts->listen_on_all_ports()) return nullptr;
  parts->admin_address = address_of(*parts->admin_listener);

  build_descriptors(*v1::ServerMessage::descriptor()->file());
  build_descriptors(*v1::Response::descriptor()->file());
  parts->rooms.start();
  parts->directory.recover();
  log::info("listening", {{"address", format_address(address_of(*parts->game_listener))},
                          {"admin", format_address(parts->admin_address)},
                          {"web", format_address(address_of(*parts->web_listener))},
                          {"udp", parts->lane_port ? "on" : "off"},
                          {"arena", url_of(*parts->admin_listener, keys->tls != nullptr)},
                          {"game", rules->name},
                          {"tick_rate", rules->tick_rate},
                          {"threads", parts->options.threads},
                          {"descriptors", descriptors},
                          {"token_keys", keys->token_keys.size()},
                          {"admin_keys", keys->admin_keys.size()},
                          {"tls", keys->tls ? "on" : "off"}});
  parts->lobby_thread.start(lobby_niceness);
  parts->lanes.start();
  if (parts->options.watch) parts->watcher.start();
  parts->admin.start();
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop its threads must abort.
Server::~Server() {
  if (parts_) stop();
}

bool Server::stop() {
  Parts& parts = *parts_;
  parts.lobby_thread.finish([&] {
    parts.game_listener->close();
    parts.web_listener->close();
    parts.lobby.close();
  });
  parts.rooms.finish([&] { parts.directory.stop(); });
  parts.lanes.finish([&] {
    if (parts.lane_port) parts.lane_port->stop_reading();
  });
  // The admin port comes last, so that its backends get the last results.
  const bool written = !parts.journal || parts.journal->finish();
  parts.admin.finish([&] {
    parts.watcher.stop();
    parts.admin_listener->close();
    parts.admin_port.close();
  });
  // Agones then deletes the pod.
  parts.agones.reset();
  parts_.reset();
  return written;
}

const Address& Server::admin_address() const { return parts_->admin_address; }
Address Server::game_address() const { return address_of(*parts_->game_listener); }

void Server::reload_credentials() {
  if (const auto loaded = parts_->credential_store->load()) {
    log::info("credentials_reloaded", {});
  } else {
    log::error("credentials_not_reloaded", {{"error", loaded.error()}});
  }
}

void Server::report_to_agones(std::function<void()> on_spent) {
  parts_->agones.emplace(parts_->options, parts_->directory, std::move(on_spent));
}

void Server::drain(Instant stop) { parts_->directory.drain(stop); }
bool Server::deserted() const { return parts_->directory.health().deserted; }

}  // namespace riposte
