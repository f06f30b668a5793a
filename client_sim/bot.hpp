// One simulated player: it plays by its tactics, and counts what happens to it.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>

#include "client_sim/hit_checker.hpp"
#include "client_sim/map_cache.hpp"
#include "client_sim/network_simulator.hpp"
#include "client_sim/tactics.hpp"

namespace riposte::sim {

class Bot {
 public:
  /// Where a bot gets the time, and where it says what it did.
  struct Surroundings {
    Tally& tally;
    std::function<Instant()> now;
    std::function<void(const std::string& line)> show_hit;  ///< Can be empty.
    std::shared_ptr<MapCache> maps = std::make_shared<MapCache>();
  };

  struct Role {
    Behaviour behaviour = Behaviour::duel;
    bool times_ticks = false;
    std::optional<Instant> due;  ///< When it was to connect.
  };

  Bot(client::Join join, std::uint64_t seed, const Surroundings& surroundings)
      : Bot(std::move(join), seed, surroundings, Role{}) {}
  Bot(client::Join join, std::uint64_t seed, const Surroundings& surroundings, Role role);

  [[nodiscard]] client::Session& session() { return session_; }

  /// Sends the input that was due at that time.
  void act(Instant due);
  [[nodiscard]] bool awaits_answers() const { return !casts_due_.empty() || !inputs_due_.empty(); }
  [[nodiscard]] bool match_is_over() const { return match_is_over_; }
  /// Counts whatever the server has failed to answer.
  void finish();

 private:
  void count_update();
  void observe(const Event& event, Tick tick);
  void answered(const CastId& cast);
  void show(const Hit& hit) const;
  void note_match_end(const MatchEnded& end);
  void count_traffic();
  void note_drop(const client::Ending& why);
  void note_resume();
  void note_end(const client::Ending& ending);

  const Surroundings* surroundings_;
  Role role_;
  client::Session session_;
  std::uint64_t seed_;
  Tactics tactics_;
  HitChecker hit_checker_;
  MapCache::Lease map_lease_;
  Tick turn_;
  bool match_is_over_ = false;
  bool moving_ = false;
  Instant last_update_;
  std::uint64_t bytes_counted_ = 0;
  std::deque<std::pair<std::uint64_t, Instant>> inputs_due_;  ///< With their sequences.
  std::map<std::uint64_t, Instant> casts_due_;                ///< By sequence.
};

}  // namespace riposte::sim
