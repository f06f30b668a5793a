// Delays a session's bytes in both directions, as a TCP connection over a poor network would.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <random>
#include <string>

#include "riposte/client/session.hpp"

namespace riposte::sim {

using Instant = std::chrono::steady_clock::time_point;

struct LinkFaults {
  std::chrono::milliseconds round_trip{};
  /// A round trip varies evenly by up to this much either way.
  std::chrono::milliseconds jitter{};
  /// The share of writes that are lost once. Each holds up all behind it until it is sent again.
  double loss = 0;
};

class BadLink final : public client::Endpoint {
 public:
  BadLink(client::Endpoint& inner, LinkFaults faults, std::uint64_t seed,
          std::function<Instant()> now)
      : inner_(&inner), faults_(faults), random_(seed), now_(std::move(now)) {}

  void open(Sender sender) override;
  void receive(std::string_view bytes) override;
  std::optional<Duration> lose(client::Ending ending) override;
  void leave() override;
  void end(client::Ending ending) override;
  [[nodiscard]] const std::optional<client::Ending>& ending() const override {
    return inner_->ending();
  }

  /// Passes on whatever is due.
  void deliver();

 private:
  using Lane = std::deque<std::pair<Instant, std::string>>;

  void hold(Lane& lane, std::string_view bytes);
  /// A farewell may still be on its way.
  void flush_down();

  client::Endpoint* inner_;
  LinkFaults faults_;
  std::mt19937_64 random_;
  std::function<Instant()> now_;
  Sender sender_;
  Lane up_;
  Lane down_;
};

}  // namespace riposte::sim
