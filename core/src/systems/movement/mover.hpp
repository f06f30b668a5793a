// Moves one entity for a tick or a stride, among walls, floors and solid neighbours.
#pragma once

#include "systems/movement/solids.hpp"

namespace riposte {

class Mover {
 public:
  /// Borrows them all.
  Mover(const Entity& entity, const Solids& solids, const Step& step)
      : entity_(entity),
        solids_(solids),
        step_(step),
        locomotion_(step.locomotion(entity)),
        pose_(step.pose(entity)),
        body_{pose_.at, {}, locomotion_.falls()} {}

  /// It can be left out for one that is known to stand on the ground.
  void begin() {
    if (locomotion_.falls())
      take(locomotion_.begin(pose_.at, step_.entities.details[entity_].fall.rise));
  }
  void jump() { locomotion_.jump(body_); }
  /// Returns false if a wall leaves it no way forward.
  bool walk_to(Position goal);
  /// The same for one that is bound for somewhere, and so steps round those in its way.
  bool walk_to(Position goal, Position destination);
  /// Until it is there or has used up `stride`, its millimetres for this tick.
  bool head_for(Position destination, double& stride);
  /// It falls, or one that flies climbs by up to that much.
  void end(Length climb = {}) {
    if (step_.game.gravity > Speed{}) end_with_gravity(climb);
  }

  [[nodiscard]] bool airborne() const { return locomotion_.falls() && !body_.grounded; }
  /// Whether a wall or a neighbour has turned it aside.
  [[nodiscard]] bool hindered() const { return hindered_; }

 private:
  void take(const Kinematics& body) {
    body_ = body;
    pose_.at = body.at;
  }
  /// Says whether it found a way.
  bool sidestep(Vec way, int side);
  void end_with_gravity(Length climb);

  const Entity& entity_;
  const Solids& solids_;
  const Step& step_;
  Locomotion locomotion_;
  Pose& pose_;
  Kinematics body_;
  bool hindered_ = false;
};

inline bool is_over(Position a, Position b) { return a.x == b.x && a.z == b.z; }

}  // namespace riposte
