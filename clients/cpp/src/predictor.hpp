// Where the player's own entity will be once the server has taken all that has been sent.
#pragma once

#include <deque>

#include "riposte/client/session.hpp"

namespace riposte::client {

class Predictor {
 public:
  /// Borrows both.
  Predictor(const GameInfo& game, const Ground& ground) : game_(&game), ground_(&ground) {}

  void add(std::uint64_t sequence, const Input& input);
  /// Starts again from the server's word, and replays the strides that it has not yet taken.
  void reconcile(const EntityView& self, const Gait& gait, std::uint64_t last_input);

  [[nodiscard]] bool claims() const { return (*game_)[archetype_].movement == Movement::claimed; }
  [[nodiscard]] Pose pose() const { return pose_; }
  /// As it was before the last stride.
  [[nodiscard]] Pose before() const { return before_; }

 private:
  struct Pending {
    std::uint64_t sequence = 0;
    Input input;
    bool stood = false;  ///< It was held when this was made.
  };

  void play(const Input& input);
  /// One tick of walking, leaping and falling.
  void move(const Stride& controls);

  const GameInfo* game_;
  const Ground* ground_;
  std::deque<Pending> pending_;
  ArchetypeId archetype_{};
  Pose pose_;
  Pose before_;
  Gait gait_;
};

}  // namespace riposte::client
