#include "client_sim/bad_link.hpp"

#include <algorithm>

namespace riposte::sim {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// The sender learns of a loss a round trip after its next write.
constexpr Milliseconds until_next_write{33};

}  // namespace

void BadLink::open(Sender sender) {
  sender_ = std::move(sender);
  if (faults_.round_trip.count() == 0 && faults_.jitter.count() == 0 && faults_.loss == 0) {
    inner_->open(sender_);
  } else {
    inner_->open([this](std::string_view bytes) { hold(up_, bytes); });
  }
}

void BadLink::receive(std::string_view bytes) {
  hold(down_, bytes);
  deliver();
}

void BadLink::flush_down() {
  for (const auto& [due, bytes] : std::exchange(down_, {})) inner_->receive(bytes);
  up_.clear();
}

std::optional<Duration> BadLink::lose(client::Ending ending) {
  flush_down();
  return inner_->lose(std::move(ending));
}

void BadLink::leave() {
  inner_->leave();
  for (const auto& [due, bytes] : std::exchange(up_, {})) sender_(bytes);
}

void BadLink::end(client::Ending ending) {
  flush_down();
  inner_->end(std::move(ending));
}

void BadLink::hold(Lane& lane, std::string_view bytes) {
  const auto share = [&] { return static_cast<double>(random_() >> 11U) * 0x1p-53; };
  Milliseconds delay =
      (Milliseconds(faults_.round_trip) + (faults_.jitter * ((2 * share()) - 1))) / 2;
  if (share() < faults_.loss) delay += faults_.round_trip + until_next_write;
  lane.emplace_back(
      now_() + std::chrono::duration_cast<Instant::duration>(std::max(delay, Milliseconds{})),
      bytes);
}

void BadLink::deliver() {
  if (up_.empty() && down_.empty()) return;
  const Instant now = now_();
  for (; !down_.empty() && down_.front().first <= now; down_.pop_front())
    inner_->receive(down_.front().second);
  for (; !up_.empty() && up_.front().first <= now; up_.pop_front()) sender_(up_.front().second);
}

}  // namespace riposte::sim
