#include "client_sim/network_simulator.hpp"

#include <algorithm>
#include <utility>

namespace riposte::sim {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// The sender learns of a loss a round trip after its next write.
constexpr std::chrono::milliseconds until_next_write{33};

}  // namespace

bool NetworkSimulator::flawless() const {
  return faults_.round_trip.count() == 0 && faults_.jitter.count() == 0 && faults_.loss == 0 &&
         faults_.duplication == 0;
}

void NetworkSimulator::open(client::Carrier carrier) {
  carrier_ = carrier;
  if (!flawless()) carrier.stream = [this](std::string_view bytes) { hold(up_, bytes); };
  if (!flawless() && carrier.datagram)
    carrier.datagram = [this](std::string_view bytes) { hold(datagrams_up_, bytes); };
  inner_->open(std::move(carrier));
}

void NetworkSimulator::receive(std::string_view bytes) {
  if (flawless()) {
    inner_->receive(bytes);
    return;
  }
  hold(down_, bytes);
  deliver();
}

void NetworkSimulator::receive_datagram(std::string_view datagram) {
  if (flawless()) {
    inner_->receive_datagram(datagram);
    return;
  }
  hold(datagrams_down_, datagram);
  deliver();
}

void NetworkSimulator::flush_down() {
  for (const auto& [due, bytes] : std::exchange(down_, {})) inner_->receive(bytes);
  up_.clear();
  datagrams_up_.clear();
  datagrams_down_.clear();
}

std::optional<Duration> NetworkSimulator::lose(client::Ending ending) {
  flush_down();
  return inner_->lose(std::move(ending));
}

void NetworkSimulator::leave() {
  inner_->leave();
  for (const auto& [due, bytes] : std::exchange(up_, {})) carrier_.stream(bytes);
}

double NetworkSimulator::share() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }

Instant NetworkSimulator::arrival() {
  const Milliseconds delay =
      (Milliseconds(faults_.round_trip) + (faults_.jitter * ((2 * share()) - 1))) / 2;
  return now_() + std::chrono::duration_cast<Instant::duration>(std::max(delay, Milliseconds{}));
}

void NetworkSimulator::hold(Stream& stream, std::string_view bytes) {
  Instant due = arrival();
  if (share() < faults_.loss) due += faults_.round_trip + until_next_write;
  stream.emplace_back(due, bytes);
}

void NetworkSimulator::hold(Datagrams& datagrams, std::string_view datagram) {
  if (share() < faults_.loss) return;
  datagrams.emplace(arrival(), datagram);
  if (share() < faults_.duplication) datagrams.emplace(arrival(), datagram);
}

void NetworkSimulator::deliver() {
  if (up_.empty() && down_.empty() && datagrams_up_.empty() && datagrams_down_.empty()) return;
  const Instant now = now_();
  const auto is_due = [&](const auto& held) { return !held.empty() && held.begin()->first <= now; };
  for (; is_due(down_); down_.pop_front()) inner_->receive(down_.front().second);
  while (is_due(datagrams_down_))
    inner_->receive_datagram(datagrams_down_.extract(datagrams_down_.begin()).mapped());
  for (; is_due(up_); up_.pop_front()) carrier_.stream(up_.front().second);
  while (is_due(datagrams_up_))
    carrier_.datagram(datagrams_up_.extract(datagrams_up_.begin()).mapped());
}

}  // namespace riposte::sim
