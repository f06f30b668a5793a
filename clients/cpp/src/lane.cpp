#include "lane.hpp"

#include <utility>

#include "wire/framing.hpp"

namespace riposte::client {
namespace {

/// While the lane is closed, a probe follows each of this many updates, and then one in this many.
constexpr std::uint64_t probe_interval = 32;

}  // namespace

bool Lane::usable(const v1::Lane& keys) {
  return keys.id().size() == lane_id_size && keys.client_key().size() == lane_key_size &&
         keys.server_key().size() == lane_key_size;
}

Lane::Lane(const v1::Lane& keys, Carrier carrier)
    : carrier_(std::move(carrier)),
      sealer_(keys.id(), keys.client_key()),
      opener_(keys.server_key()) {}

bool Lane::receive(std::string_view datagram, v1::ServerDatagram& opened) {
  static thread_local std::string content;
  const Opener::Outcome outcome = opener_.open(datagram, content);
  if (outcome == Opener::Outcome::refused || !wire::parse(content, opened)) return false;
  if (opened.challenge() != 0 && outcome == Opener::Outcome::newest) {
    outgoing_.set_challenge(opened.challenge());
    send_datagram();
  }
  return opened.has_update();
}

void Lane::follow(const v1::Update& update) {
  outgoing_.set_serial(update.serial());
  auto& inputs = *outgoing_.mutable_inputs();
  inputs.erase(inputs.begin(), std::ranges::find_if(inputs, [&](const v1::Input& input) {
                 return input.sequence() > update.last_input();
               }));
  open_ = update.lane_open();
  updates_closed_ = open_ ? 0 : updates_closed_ + 1;
  ++updates_unanswered_;
  if (open_) {
    outgoing_.clear_challenge();
  } else {
    flush();
  }
}

void Lane::acknowledge() {
  const bool probes = updates_closed_ < probe_interval || updates_closed_ % probe_interval == 0;
  // A client that strides acknowledges with its next input, which is never far off.
  if (updates_unanswered_ > (open_ ? 1 : 0) && probes) send_datagram();
}

void Lane::send(const v1::Input& input) {
  *outgoing_.add_inputs() = input;
  // A challenge or a longer serial must still fit later on. The first input goes by the stream,
  // since the server takes from a datagram only the one whose number comes next.
  if (std::exchange(has_sent_, true) && open_ &&
      outgoing_.ByteSizeLong() + 20 <= max_datagram_content) {
    send_datagram();
  } else {
    flush();
  }
}

void Lane::flush() {
  if (outgoing_.inputs().empty()) return;
  std::string frames;
  v1::ClientMessage message;
  for (v1::Input& input : *outgoing_.mutable_inputs()) {
    message.mutable_input()->Swap(&input);
    wire::append_frame(frames, message);
  }
  outgoing_.clear_inputs();
  carrier_.stream(frames);
}

void Lane::send_datagram() {
  updates_unanswered_ = 0;
  static thread_local std::string content;
  std::string datagram;
  datagram.reserve(256);
  outgoing_.SerializeToString(&content);
  sealer_.seal(content, datagram);
  carrier_.datagram(datagram);
}

}  // namespace riposte::client
