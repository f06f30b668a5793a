#include "movement/movement.hpp"

namespace riposte {

void move_entities(Step& step) {
  for (Entity& entity : step.entities()) {
    if (!entity.able(step.now())) continue;
    entity.pose.yaw = std::exchange(entity.turning_to, std::nullopt).value_or(entity.pose.yaw);
    if (entity.heading == Heading{}) continue;
    entity.pose.at = stride(entity.pose.at, entity.heading, step.game[entity.archetype].speed,
                            step.game.tick_rate, entity.remainder);
  }
}

}  // namespace riposte
