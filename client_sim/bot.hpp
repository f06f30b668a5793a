// One simulated player: it plays by its tactics, and counts what happens to it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "client_sim/bad_link.hpp"
#include "client_sim/tactics.hpp"
#include "client_sim/witness.hpp"

namespace riposte::sim {

class Bot {
 public:
  /// Where a bot gets the time, and where it says what it did.
  struct Surroundings {
    Report& report;
    std::function<Instant()> now;
    std::function<void(const std::string& line)> show_hit;  ///< Can be empty.
  };

  Bot(client::Join join, std::uint64_t seed, const Surroundings& surroundings);

  [[nodiscard]] client::Session& session() { return session_; }

  /// Sends the input that was due at that time.
  void act(Instant due);
  [[nodiscard]] bool awaits_answers() const { return !casts_due_.empty(); }
  /// Adds its traffic to the report, with whatever the server has failed to answer.
  void finish();

 private:
  void count_update();
  void observe(const Event& event);
  void answered(const CastId& cast);
  void show(const Hit& hit) const;
  void count_traffic();

  const Surroundings* surroundings_;
  client::Session session_;
  Tactics tactics_;
  Witness witness_;
  Tick turn_;
  std::optional<Instant> joined_;
  std::map<std::uint64_t, Instant> casts_due_;  ///< By sequence.
};

}  // namespace riposte::sim
