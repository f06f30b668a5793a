// Takes players' new connections, checks their hellos, and hands them to the directory. It has a
// thread of its own, so that no handshake or signature costs a room any time.
#pragma once

#include <map>

#include "net/directory.hpp"

namespace riposte {

/// It is called only on its strand.
class Lobby {
 public:
  /// Borrows all but the strand.
  Lobby(Strand strand, const Limits& limits, const Vault& vault, Directory& directory)
      : strand_(std::move(strand)), limits_(limits), vault_(vault), directory_(directory) {}

  /// `lanes` is null if there is no UDP.
  void take_tcp(LanePort* lanes, tcp::socket socket, bool affordable);
  void take_websocket(bool insecure, tcp::socket socket, bool affordable);
  void close();

 private:
  /// A client that has not yet said hello.
  struct Visitor {
    std::shared_ptr<Connection> connection;
    asio::steady_timer deadline;
    wire::Deframer deframer{wire::max_client_message};
    std::uint64_t number = 0;
  };
  using VisitorPtr = std::shared_ptr<Visitor>;

  void receive(tcp::socket socket, Connection::Options options);
  /// Returns whether the hello is still to come.
  bool hear(const VisitorPtr& visitor, std::string_view bytes);
  void await_hello(const VisitorPtr& visitor, int waits);
  void turn_away(const VisitorPtr& visitor, const Dismissal& dismissal);
  void forget(const VisitorPtr& visitor);
  std::optional<Dismissal> place(Visitor& visitor, std::string_view hello);

  Strand strand_;
  const Limits& limits_;
  const Vault& vault_;
  Directory& directory_;
  std::map<std::uint64_t, VisitorPtr> visitors_;
  std::uint64_t last_visitor_ = 0;
};

}  // namespace riposte
