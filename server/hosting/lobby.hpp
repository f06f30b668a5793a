// Takes players' new connections, checks their hellos, and hands them to the directory. It has a
// thread of its own, so that no handshake or signature costs a room any time.
#pragma once

#include <map>

#include "hosting/directory.hpp"
#include "session/disconnection.hpp"

namespace riposte {

/// It is called only on its strand.
class Lobby {
 public:
  /// Borrows all but the strand.
  Lobby(Strand strand, const Limits& limits, const CredentialStore& credential_store,
        Directory& directory)
      : strand_(std::move(strand)),
        limits_(limits),
        credential_store_(credential_store),
        directory_(directory) {}

  /// `lanes` is null if there is no UDP.
  void take_tcp(LanePort* lanes, tcp::socket socket, bool affordable);
  void take_websocket(bool insecure, tcp::socket socket, bool affordable);
  void close();

 private:
  /// A client that has not yet said hello.
  struct PendingClient {
    std::shared_ptr<Connection> connection;
    asio::steady_timer deadline;
    wire::Deframer deframer{wire::max_client_message};
    std::uint64_t number = 0;
  };
  using PendingClientPtr = std::shared_ptr<PendingClient>;

  void receive(tcp::socket socket, Connection::Options options);
  /// Returns whether the hello is still to come.
  bool hear(const PendingClientPtr& client, std::string_view bytes);
  void await_hello(const PendingClientPtr& client, int waits);
  void turn_away(const PendingClientPtr& client, const Disconnection& disconnection);
  void forget(const PendingClientPtr& client);
  std::optional<Disconnection> place(PendingClient& client, std::string_view hello);

  Strand strand_;
  const Limits& limits_;
  const CredentialStore& credential_store_;
  Directory& directory_;
  std::map<std::uint64_t, PendingClientPtr> pending_clients_;
  std::uint64_t last_client_ = 0;
};

}  // namespace riposte
