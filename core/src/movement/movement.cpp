#include "movement/movement.hpp"

namespace riposte {

void move_entities(Step& step) {
  for (Entity& entity : step.entities()) {
    if (!entity.able(step.now())) continue;
    if (entity.turning_to) entity.pose.yaw = *std::exchange(entity.turning_to, std::nullopt);
    if (entity.heading == Heading{}) continue;
    entity.pose.at = stride(entity.pose.at, entity.heading, step.game[entity.archetype].speed,
                            step.game.tick_rate, entity.remainder);
  }
}

}  // namespace riposte
