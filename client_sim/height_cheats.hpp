// The cheats of a game with gravity: claims that fly, and claims that tunnel through the ground.
#pragma once

#include "riposte/client/session.hpp"

namespace riposte::sim {

/// One turn at either, from where the cheater stood at its start.
class HeightCheat {
 public:
  enum class Kind : std::uint8_t { fly, tunnel };

  /// Each kind has two forms. It flies by climbing or by hovering, and tunnels by sinking or by
  /// walking into the nearest of the map's walls.
  HeightCheat(Kind kind, bool second_form, const client::Session& session, const EntityView& self);

  /// The place to claim so many ticks in.
  [[nodiscard]] Position claim(const client::GameInfo& game, Tick age) const;
  /// After each update: whether the server has it higher, or lower, than the manual allows.
  bool has_succeeded(const client::Session& session, const EntityView& self);

 private:
  bool has_flown(const client::Session& session, const EntityView& self);

  Kind kind_;
  bool second_form_;
  EntityView start_;
  Angle toward_wall_;
  double lowest_;  ///< That its feet may be at its start.
  double highest_foothold_;
  Tick last_stood_;
  bool disturbed_ = false;  ///< The server has moved it, and nothing more can be told.
};

}  // namespace riposte::sim
