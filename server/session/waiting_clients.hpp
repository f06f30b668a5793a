// The connections of players whose characters are frozen in a hand-off. Each is kept alive until it
// can be told where to go on.
#pragma once

#include <map>
#include <string>

#include "session/disconnection.hpp"
#include "session/session_table.hpp"

namespace riposte {

class WaitingClients {
 public:
  /// Borrows both.
  WaitingClients(const std::string& room, SessionTable& session_table)
      : room_(room), session_table_(session_table) {}

  /// The client has no session. It takes the place of any other that waits for that character.
  /// `missed` is as in a farewell.
  void add(const std::string& character, ClientConnection& client, std::string_view missed = "");
  void send_away(const std::string& character, const Disconnection& disconnection);
  /// With each tick.
  void keep_alive(Instant now);

 private:
  const std::string& room_;
  SessionTable& session_table_;
  std::map<std::string, ConnectionId> waiting_;  ///< By character.
  Instant next_sign_of_life_;
};

}  // namespace riposte
