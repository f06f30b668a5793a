#include "room/link.hpp"

#include <fmt/format.h>

#include "log/log.hpp"
#include "wire/events.hpp"
#include "wire/framing.hpp"

namespace riposte {

void dismiss(Link& link, const Dismissal& dismissal, std::string_view room,
             std::string_view player) {
  log::write(
      dismissal.reason == v1::Farewell::REASON_SHUTDOWN ? log::Level::debug : log::Level::warning,
      "dropped",
      {{"reason", wire::name_of(dismissal.reason)},
       {"detail", dismissal.detail},
       {"room", room},
       {"player", player},
       {"from", link.address()}});

  v1::ServerMessage message;
  message.mutable_farewell()->set_reason(dismissal.reason);
  message.mutable_farewell()->set_detail(dismissal.detail);
  std::string bytes;
  wire::append_frame(bytes, message);
  link.send(bytes);
  link.close();
}

Dismissal malformed(std::string detail) {
  return {v1::Farewell::REASON_MALFORMED, std::move(detail)};
}

Dismissal oversized() {
  return {v1::Farewell::REASON_OVERSIZED,
          fmt::format("a message is longer than the limit of {} bytes", wire::max_client_message)};
}

Dismissal shutting_down() { return {v1::Farewell::REASON_SHUTDOWN, "the server is stopping"}; }

}  // namespace riposte
