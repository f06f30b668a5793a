#include "room/gallery.hpp"

#include <fmt/format.h>

#include "wire/framing.hpp"

namespace riposte {

void Spectator::append_update(const Frame& frame, const Greeting& greeting, bool paused,
                              std::string& out) {
  if (viewer_.sent().latest().serial == 0) greeting.append({}, out);
  const std::size_t bytes = budget_.earn();
  const Sight& sight = viewer_.look(frame);
  std::string update;
  std::string kept;
  viewer_.append_events(frame, bytes / 3, update, kept);
  wire::append_number(update, v1::Update::kPausedFieldNumber, paused ? 1 : 0);
  viewer_.append_changes(frame, sight, 0, bytes, update);
  viewer_.sent().acknowledge(viewer_.sent().latest().serial);
  budget_.spend(update.size());
  wire::append_varint(out, wire::field_size(update.size()));
  wire::append_bytes(out, v1::ServerMessage::kUpdateFieldNumber, update);
}

void Gallery::admit(std::shared_ptr<Link> link, int tick_rate) {
  if (seats_.size() < max_spectators) {
    seats_.emplace_back(std::move(link), tick_rate);
  } else {
    dismiss(*link, full(fmt::format("the room has the limit of {} spectators", max_spectators)));
  }
}

void Gallery::show(const Frame& frame, const Greeting& greeting, bool paused) {
  std::erase_if(seats_, [&](const auto& seat) {
    if (seat.first->backlog() <= max_spectator_backlog + greeting.size()) return false;
    seat.first->close();
    return true;
  });
  for (auto& [link, spectator] : seats_) {
    std::string bytes;
    spectator.append_update(frame, greeting, paused, bytes);
    link->send(bytes);
  }
}

void Gallery::close(const Dismissal& dismissal) {
  for (const auto& [link, spectator] : std::exchange(seats_, {})) {
    link->send(farewell_of(dismissal));
    link->close();
  }
}

}  // namespace riposte
