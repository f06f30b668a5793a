#include "session/waiting_clients.hpp"

#include "session/disconnection.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

constexpr std::chrono::milliseconds time_between_signs{250};

void tell_to_wait(const ClientConnection& client, std::string_view missed) {
  static_assert(int{v1::Moving::kMissedFieldNumber} == v1::Farewell::kMissedFieldNumber);
  std::string bytes;
  wire::append_frame(bytes, v1::ServerMessage::kMovingFieldNumber, missed);
  client.transport().send(bytes);
}

}  // namespace

void WaitingClients::add(const std::string& character, ClientConnection& client,
                         std::string_view missed) {
  send_away(character, replaced());
  waiting_[character] = client.connection_id;
  tell_to_wait(client, missed);
}

void WaitingClients::send_away(const std::string& character, const Disconnection& disconnection) {
  const auto node = waiting_.extract(character);
  if (ClientConnection* client = node ? session_table_.find(node.mapped()) : nullptr) {
    disconnect_client(client->transport(), disconnection, room_);
    session_table_.remove(*client);
  }
}

void WaitingClients::keep_alive(Instant now) {
  if (waiting_.empty() || now < next_sign_of_life_) return;
  next_sign_of_life_ = now + time_between_signs;
  for (const auto& [character, connection_id] : waiting_) {
    if (const ClientConnection* client = session_table_.find(connection_id))
      tell_to_wait(*client, "");
  }
}

}  // namespace riposte
