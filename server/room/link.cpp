#include "room/link.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/seal.hpp"
#include "log/log.hpp"
#include "metrics/metrics.hpp"
#include "wire/events.hpp"
#include "wire/framing.hpp"

namespace riposte {

v1::Lane new_lane_keys() {
  v1::Lane keys;
  keys.set_id(random_bytes(lane_id_size));
  keys.set_client_key(random_bytes(lane_key_size));
  keys.set_server_key(random_bytes(lane_key_size));
  return keys;
}

std::string farewell_of(const Dismissal& dismissal) {
  v1::Farewell farewell;
  farewell.set_reason(dismissal.reason);
  farewell.set_detail(dismissal.detail);
  farewell.set_resumable(dismissal.resumable);
  std::string bytes;
  wire::append_spliced_frame(bytes, v1::ServerMessage::kFarewellFieldNumber, farewell,
                             dismissal.missed);
  return bytes;
}

void dismiss(Link& link, const Dismissal& dismissal, std::string_view room,
             std::string_view player) {
  const bool routine = dismissal.reason == v1::Farewell::REASON_SHUTDOWN ||
                       dismissal.reason == v1::Farewell::REASON_ROOM_CLOSED;
  log::write(routine ? log::Level::debug : log::Level::warning, "dropped",
             {{"reason", wire::name_of(dismissal.reason)},
              {"detail", dismissal.detail},
              {"room", room},
              {"player", player},
              {"from", link.address()}});
  metrics::count_drop(dismissal.reason);
  link.send(farewell_of(dismissal));
  link.close();
}

Dismissal malformed(std::string detail) {
  return {v1::Farewell::REASON_MALFORMED, std::move(detail)};
}

Dismissal oversized() {
  return {v1::Farewell::REASON_OVERSIZED,
          fmt::format("a message is longer than the limit of {} bytes", wire::max_client_message)};
}

Dismissal full(std::string detail) { return {v1::Farewell::REASON_FULL, std::move(detail)}; }

Dismissal unauthorized(std::string detail) {
  return {v1::Farewell::REASON_UNAUTHORIZED, std::move(detail)};
}

Dismissal no_session() {
  return {v1::Farewell::REASON_NO_SESSION, "the session that it would resume has ended"};
}

Dismissal shutting_down() { return {v1::Farewell::REASON_SHUTDOWN, "the server is stopping"}; }

}  // namespace riposte
