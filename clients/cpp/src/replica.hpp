// What a client knows of its room. Each welcome starts a new one.
#pragma once

#include <map>
#include <unordered_map>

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

  /// Fails if it does not follow from the one before it.
  [[nodiscard]] bool apply(const v1::Update& update);

  GameInfo game;
  EntityId id;
  Ground ground{game.bounds, game.walls, game.tick_rate};
  Predictor predictor{game, ground};
  Playback playback;
  Tick tick;
  bool paused = false;
  std::vector<HazardView> hazards;
  Kit kit;
  Gait gait;
  std::unordered_map<EntityId, std::string> names;
  std::unordered_map<EntityId, std::map<std::string, std::string, std::less<>>> properties;

 private:
  [[nodiscard]] bool fits_game(const v1::Update& update) const;
  [[nodiscard]] bool apply(const v1::Snapshot& snapshot);

  std::vector<EntityView> next_view_;
};

}  // namespace riposte::client
