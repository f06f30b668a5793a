// Knockbacks, pulls and knock-ups.
#pragma once

#include "systems/step.hpp"

namespace riposte {

struct PushNumbers {
  Vec way;  ///< Along the ground, in millimetres.
  Length height;
  Tick time;
  double bounce = 0;
};

void start_push(const Entity& entity, const PushNumbers& push, const Step& step);

}  // namespace riposte
