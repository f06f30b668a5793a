#include "session/disconnection.hpp"

#include <fmt/format.h>

#include "ops/log.hpp"
#include "ops/metrics.hpp"
#include "text/text.hpp"
#include "wire/events.hpp"
#include "wire/framing.hpp"

namespace riposte {

std::string farewell_of(const Disconnection& disconnection) {
  v1::Farewell farewell;
  farewell.set_reason(disconnection.reason);
  farewell.set_detail(disconnection.detail);
  farewell.set_resumable(disconnection.resumable);
  if (const auto& redirect = disconnection.redirect) {
    farewell.mutable_redirect()->set_address(redirect->address);
    farewell.mutable_redirect()->set_web_address(redirect->web_address);
    farewell.mutable_redirect()->set_room(redirect->room);
  }
  std::string bytes;
  wire::append_spliced_frame(bytes, v1::ServerMessage::kFarewellFieldNumber, farewell,
                             disconnection.missed);
  return bytes;
}

void disconnect_client(Transport& transport, const Disconnection& disconnection,
                       std::string_view room, std::string_view player) {
  const bool routine = disconnection.redirect ||
                       disconnection.reason == v1::Farewell::REASON_PATCHED ||
                       disconnection.reason == v1::Farewell::REASON_SHUTDOWN ||
                       disconnection.reason == v1::Farewell::REASON_ROOM_CLOSED ||
                       disconnection.reason == v1::Farewell::REASON_ROOM_FAILED;
  log::write(routine ? log::Level::debug : log::Level::warning, "dropped",
             {{"reason", wire::name_of(disconnection.reason)},
              {"detail", disconnection.detail},
              {"room", room},
              {"player", player},
              {"from", transport.address()}});
  metrics::count_drop(disconnection.reason);
  transport.send(farewell_of(disconnection));
  transport.close();
}

Disconnection malformed(std::string detail) {
  return {v1::Farewell::REASON_MALFORMED, std::move(detail)};
}

Disconnection oversized() {
  return {v1::Farewell::REASON_OVERSIZED,
          fmt::format("a message is longer than the limit of {} bytes", wire::max_client_message)};
}

Disconnection full(std::string detail) { return {v1::Farewell::REASON_FULL, std::move(detail)}; }

Disconnection unauthorized(std::string detail) {
  return {v1::Farewell::REASON_UNAUTHORIZED, std::move(detail)};
}

Disconnection no_session() {
  return {v1::Farewell::REASON_NO_SESSION, "the session that it would resume has ended"};
}

Disconnection replaced() {
  return {v1::Farewell::REASON_REPLACED, "another connection has taken its place"};
}

Disconnection moved(journal::Redirect redirect) {
  return {.reason = v1::Farewell::REASON_MOVED,
          .detail = "it goes on in the room " + in_quotes(redirect.room),
          .redirect = std::move(redirect)};
}

Disconnection room_failed(std::string reason) {
  return {v1::Farewell::REASON_ROOM_FAILED, std::move(reason)};
}

Disconnection shutting_down() { return {v1::Farewell::REASON_SHUTDOWN, "the server is stopping"}; }

}  // namespace riposte
