// What a backend sends to a room on each tick, for the bodies and casts of the field workload.
#pragma once

#include "bench/workload.hpp"
#include "game_file/served_game.hpp"
#include "hosting/options.hpp"
#include "riposte/v1/control.pb.h"

namespace riposte::bench {

/// Its skills are the workload's four areas, and nobody dies of them.
ServedGame scripted_game();

class Script {
 public:
  enum class Mode : std::uint8_t { referee, game };
  static constexpr const char* room = "field";

  Script(Mode mode, std::size_t bodies) : mode_(mode), workload_(Layout::field, bodies) {}

  /// A game's room is a stepped one.
  [[nodiscard]] v1::Request creation() const;
  /// A referee is told of every body's move, and a game sends a few on a new walk. Then come the
  /// casts.
  v1::Request tick(std::size_t casts);
  /// For a referee: one cast, with no move.
  v1::Request question();

 private:
  void place_all(v1::Batch& batch);
  void walk_some(v1::Batch& batch);
  /// A referee's is rewound by 100 to 300 ms.
  void add_cast(v1::Batch& batch);
  [[nodiscard]] double time_ms() const { return 1000.0 * static_cast<double>(ticks_) / 30; }

  Mode mode_;
  Workload workload_;
  Random random_{5};
  std::size_t ticks_ = 0;
  std::size_t casts_ = 0;
};

}  // namespace riposte::bench
