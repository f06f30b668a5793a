// Takes new connections, reads their hellos, and hands them to rooms, which it opens and closes.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "net/room_host.hpp"
#include "net/server.hpp"

namespace riposte {

/// It is called only on its strand.
class Lobby {
 public:
  Lobby(Strand strand, ServedGame game, ServerOptions options, journal::Journal* journal);

  void take(tcp::socket socket, bool affordable);
  void close();

 private:
  /// A client that has not yet said hello.
  struct Visitor {
    std::shared_ptr<Connection> connection;
    asio::steady_timer deadline;
    wire::Deframer deframer{wire::max_client_message};
  };

  struct OpenRoom {
    std::shared_ptr<RoomHost> host;
    std::uint64_t arrivals = 0;
  };

  /// Returns whether the hello is still to come.
  bool hear(const std::shared_ptr<Visitor>& visitor, std::string_view bytes);
  void await_hello(const std::shared_ptr<Visitor>& visitor, int waits);
  void forget(const std::shared_ptr<Visitor>& visitor);
  std::optional<Dismissal> place(Visitor& visitor, std::string_view hello);
  OpenRoom& open(const std::string& name);

  Strand strand_;
  ServedGame game_;
  journal::Journal* journal_;
  ServerOptions options_;
  std::shared_ptr<const int> token_ = std::make_shared<int>();  ///< Each connection holds a copy.
  std::set<std::shared_ptr<Visitor>> visitors_;
  std::map<std::string, OpenRoom> rooms_;
};

}  // namespace riposte
