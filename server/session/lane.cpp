#include "session/lane.hpp"

#include <cstring>

#include "crypto/crypto.hpp"
#include "crypto/seal.hpp"
#include "wire/writer.hpp"

namespace riposte {
namespace {

// A lane closes once it has gone unacknowledged for this time plus a round trip, and also for this
// many ticks.
constexpr std::chrono::milliseconds patience_with_lane{400};
constexpr int ticks_of_patience = 4;

static_assert(wire::field_size(Lane::capacity) == max_datagram_content);

}  // namespace

void Lane::take(std::uint64_t challenge, std::uint64_t serial, bool moved) {
  if (moved) close();
  const bool answers = !open_ && challenge == challenge_;
  open_ |= answers;
  challenge_due_ = !open_;
  if (!answers && serial <= acknowledged_) return;
  acknowledged_ = std::max(acknowledged_, serial);
  stalled_ = {};
  stalled_ticks_ = 0;
}

void Lane::check(std::chrono::nanoseconds elapsed, Duration round_trip) {
  if (open_) {
    stalled_ += elapsed;
    if (++stalled_ticks_ > ticks_of_patience && stalled_ > patience_with_lane + round_trip) close();
  } else if (std::exchange(challenge_due_, false)) {
    // It is no larger than what asked for it, so a forged address gains its forger nothing.
    v1::ServerDatagram datagram;
    datagram.set_challenge(challenge_);
    transport_->send(datagram.SerializeAsString());
  }
}

void Lane::close() {
  open_ = false;
  std::memcpy(&challenge_, random_bytes(sizeof challenge_).data(), sizeof challenge_);
  challenge_ |= 1U;
}

bool Lane::send(std::string_view update) {
  if (!open_ || update.size() > capacity) return false;
  static thread_local wire::Writer datagram;
  datagram.clear();
  datagram.put_bytes(v1::ServerDatagram::kUpdateFieldNumber, update);
  transport_->send(datagram.bytes());
  return true;
}

}  // namespace riposte
