// Distances and sizes, as bots reckon them.
#pragma once

#include <cmath>

#include "base/match.hpp"
#include "riposte/client/session.hpp"

namespace riposte::sim {

/// Along the ground, in millimetres.
inline double distance(Position a, Position b) {
  const double x = (a.x - b.x).count;
  const double z = (a.z - b.z).count;
  return std::sqrt((x * x) + (z * z));
}

inline Position ahead(Position from, Angle yaw, Length way) {
  return carried({{{}, {}, way}}, {from, yaw}).at;
}

/// Of its body, if that is round; or else 0.
inline double radius_of(const EntityView& entity, const client::Session& session) {
  const auto& colliders = session.game()[entity.archetype].colliders;
  if (colliders.empty()) return 0;
  return match(
             colliders.front().body.shape, [](Cylinder cylinder) { return cylinder.radius; },
             [](CapsuleBody capsule) { return capsule.radius; }, [](auto) { return Length{}; })
      .count;
}

}  // namespace riposte::sim
