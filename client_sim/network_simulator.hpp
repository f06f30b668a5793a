// Delays a session's bytes in both directions, as a poor network would. Datagrams are lost,
// repeated and overtaken, and a stream is held up.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <random>
#include <string>

#include "riposte/client/session.hpp"

namespace riposte::sim {

using Instant = std::chrono::steady_clock::time_point;

struct LinkFaults {
  std::chrono::milliseconds round_trip{};
  /// A round trip varies evenly by up to this much either way.
  std::chrono::milliseconds jitter{};
  /// Of datagrams and writes. A write holds up all behind it until it is sent again.
  double loss = 0;
  double duplication = 0;  ///< Of datagrams.
};

class NetworkSimulator final : public client::Endpoint {
 public:
  NetworkSimulator(client::Endpoint& inner, LinkFaults faults, std::uint64_t seed,
                   std::function<Instant()> now)
      : inner_(&inner), faults_(faults), random_(seed), now_(std::move(now)) {}

  void open(client::Carrier carrier) override;
  void receive(std::string_view bytes) override;
  void receive_datagram(std::string_view datagram) override;
  [[nodiscard]] std::optional<client::ServerAddress> server() const override {
    return inner_->server();
  }
  std::optional<Duration> lose(client::Ending ending) override;
  void leave() override;
  [[nodiscard]] const std::optional<client::Ending>& ending() const override {
    return inner_->ending();
  }

  /// Passes on whatever is due.
  void deliver();
  /// It then holds nothing back.
  [[nodiscard]] bool flawless() const;

 private:
  using Stream = std::deque<std::pair<Instant, std::string>>;
  using Datagrams = std::multimap<Instant, std::string>;

  double share();
  Instant arrival();
  void hold(Stream& stream, std::string_view bytes);
  void hold(Datagrams& datagrams, std::string_view datagram);
  /// A farewell may still be on its way.
  void flush_down();

  client::Endpoint* inner_;
  LinkFaults faults_;
  std::mt19937_64 random_;
  std::function<Instant()> now_;
  client::Carrier carrier_;
  Stream up_;
  Stream down_;
  Datagrams datagrams_up_;
  Datagrams datagrams_down_;
};

}  // namespace riposte::sim
