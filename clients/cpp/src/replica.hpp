// What a client knows of its room. Each welcome starts a new one.
#pragma once

#include <unordered_map>

#include "baseline.hpp"
#include "playback.hpp"
#include "predictor.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte::client {

struct Replica {
  /// The game must have a usable tick rate.
  explicit Replica(const v1::Welcome& welcome);
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  ~Replica() = default;

  /// Whether it is newer than the last, and its baseline is here.
  [[nodiscard]] bool can_apply(const v1::Update& update) const;
  /// Fails if it does not fit its baseline or the game.
  [[nodiscard]] bool apply(const v1::Update& update);
  [[nodiscard]] const Baseline& table() const { return baselines_.back(); }
  void set_map(std::shared_ptr<const Map> map);

  GameInfo game;
  EntityId id;
  Ground ground = ground_of_game();
  Predictor predictor{game, ground};
  Playback playback;
  Tick tick;
  bool paused = false;
  Kit kit;
  Gait gait;
  /// Also of some that are out of sight, since a baseline can bring one back.
  std::unordered_map<EntityId, std::string> names;

 private:
  [[nodiscard]] Ground ground_of_game() const {
    return {game.bounds, game.walls, game.tick_rate, game.gravity, game.map};
  }
  [[nodiscard]] bool fits_game(const v1::Update& update) const;
  [[nodiscard]] bool apply(std::uint64_t serial, const v1::Snapshot& snapshot);

  std::deque<Baseline> baselines_{1};  ///< From the last baseline on.
  Baseline spare_;
};

}  // namespace riposte::client
