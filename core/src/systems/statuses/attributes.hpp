// An entity's attributes, traits and tags. They change only when it is settled, which works them
// out from its base and its statuses.
#pragma once

#include "systems/step.hpp"

namespace riposte {

/// Whether a command may give a base attribute that value.
bool can_set(AttributeId attribute, double value, const Game& game);
/// Sets one in a list that leaves out those that are as in `usual`, which is by id.
void set_attribute(AttributeValues& values, AttributeId attribute, double value,
                   std::span<const double> usual, const Game& game);
double base_attribute(const Entity& entity, AttributeId attribute, const Entities& entities);
/// It counts from the next settling.
void set_base_attribute(const Entity& entity, AttributeId attribute, double value,
                        Entities& entities);

/// Only those of its attributes that follow its health.
inline void settle_health(Entity& entity, Entities& entities) {
  const Health full = entities.full_health(entity);
  const std::span<double> attributes = entities.attributes[entity];
  entity.health = std::min(entity.health, full);
  attributes[index_of(AttributeId::health)] = static_cast<double>(entity.health.count);
  attributes[index_of(AttributeId::missing_health)] =
      static_cast<double>((full - entity.health).count);
}

/// All of them.
void settle_attributes(Entity& entity, Entities& entities);
/// Does that, and what follows from any change: it ends a cast or a dash that they now forbid.
void settle(Entity& entity, Step& step);

inline void settle_if_changed(Entity& entity, Step& step) {
  if (step.lists().unsettled.contains(entity)) settle(entity, step);
}

}  // namespace riposte
