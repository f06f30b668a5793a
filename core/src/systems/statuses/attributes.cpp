#include "systems/statuses/attributes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "systems/ai/compulsion.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/kit.hpp"
#include "systems/movement/motion.hpp"

namespace riposte {
namespace {

constexpr Traits hindering = bit_of(Trait::stun) | bit_of(Trait::root) | compelling;

void apply_modifiers(std::span<const StatusInstance> statuses, bool multiplying, const Game& game,
                     std::span<double> attributes) {
  for (const StatusInstance& held : statuses) {
    const std::vector<Modifier>& modifiers = game[held.status].modifiers;
    for (std::size_t i = 0; i < modifiers.size(); ++i) {
      if (modifiers[i].multiplies != multiplying) continue;
      double& value = attributes[index_of(modifiers[i].attribute)];
      double amount = held.amounts[i];
      if (const double share = held.extras->share; share != 1)
        amount = multiplying ? 1 + ((amount - 1) * share) : amount * share;
      for (int stack = 0; stack < held.stacks; ++stack) {
        value = std::clamp<double>(multiplying ? value * amount : value + amount, -max_health.count,
                                   max_health.count);
      }
    }
  }
}

}  // namespace

bool can_set(AttributeId attribute, double value, const Game& game) {
  return index_of(attribute) < game.attributes.size() && attribute != AttributeId::health &&
         attribute != AttributeId::missing_health && std::abs(value) <= max_health.count;
}

void set_attribute(AttributeValues& values, AttributeId attribute, double value,
                   std::span<const double> usual, const Game& game) {
  std::erase_if(values, [&](const auto& known) { return known.first == attribute; });
  if (std::bit_cast<std::uint64_t>(value) ==
      std::bit_cast<std::uint64_t>(usual[index_of(attribute)]))
    return;
  const auto order = [&](const auto& known) {
    return std::tie(game.attributes[index_of(known.first)].name, known.first);
  };
  const std::pair added(attribute, value);
  values.insert(std::ranges::upper_bound(values, order(added), {}, order), added);
}

double base_attribute(const Entity& entity, AttributeId attribute, const Entities& entities) {
  for (const auto& [id, value] : entities.details[entity].base_attributes) {
    if (id == attribute) return value;
  }
  return entities.rules()[entity.archetype].base_attributes[index_of(attribute)];
}

void set_base_attribute(const Entity& entity, AttributeId attribute, double value,
                        Entities& entities) {
  set_attribute(entities.details.edit(entity).base_attributes, attribute, value,
                entities.rules()[entity.archetype].base_attributes, entities.game());
}

void settle_attributes(Entity& entity, Entities& entities) {
  const Game& game = entities.game();
  const std::vector<StatusInstance>& statuses = entities.statuses[entity];
  Traits traits = 0;
  entity.tags = game[entity.archetype].tags;
  double slow = 0;
  for (const StatusInstance& held : statuses) {
    traits |= game[held.status].traits;
    entity.tags |= game[held.status].tags;
    slow = std::max(slow, held.slow * held.extras->share);
  }
  const std::optional<Behaviour>& behaviour = game[entity.archetype].behaviour;
  if (behaviour && behaviour->resets && entities.details[entity].memory->withdrawing)
    traits |= bit_of(Trait::invulnerable) | bit_of(Trait::unstoppable);
  const bool unstoppable = (traits & bit_of(Trait::unstoppable)) != 0;
  entity.traits = static_cast<std::uint16_t>(unstoppable ? traits & ~hindering : traits);

  const std::span<double> attributes = entities.attributes[entity];
  std::ranges::copy(entities.rules()[entity.archetype].base_attributes, attributes.begin());
  for (const auto& [attribute, value] : entities.details[entity].base_attributes)
    attributes[index_of(attribute)] = value;
  apply_modifiers(statuses, false, game, attributes);
  apply_modifiers(statuses, true, game, attributes);
  double& speed = attributes[index_of(AttributeId::speed)];
  if (!unstoppable) speed *= 1 - slow;
  entities.speed[entity] = Speed(rounded(speed * 1000, max_speed.count));
  settle_health(entity, entities);

  entities.lists.unsettled.erase(entity);
  entities.lists.moving.insert(entity);
  entities.lists.changed.insert(entity);
  entities.lists.sight_changed.insert(entity);
  if (entity.has(Trait::hit_stop)) entities.lists.stopped.insert(entity);
}

void settle(Entity& entity, Step& step) {
  Entities& entities = step.entities;
  const Traits traits_before = entity.traits;
  // Only a pace below the usual one changes an attack that has already begun.
  const auto slowed_pace = [&] { return std::min(attack_pace(entity, entities), 1.0); };
  const double pace_before = slowed_pace();
  const double health_share = static_cast<double>(entity.health.count) /
                              static_cast<double>(entities.full_health(entity).count);
  settle_attributes(entity, entities);
  if (entities.lists.rescaling.contains(entity)) {
    entities.lists.rescaling.erase(entity);
    const Health full = entities.full_health(entity);
    if (entity.alive())
      entity.health = Health(std::max<std::int64_t>(
          rounded(health_share * static_cast<double>(full.count), full.count), 1));
    settle_health(entity, entities);
  }
  if (slowed_pace() != pace_before && step.corrections.has(Correction::attacks_follow_their_speed))
    stretch_attacks(entity, pace_before / slowed_pace(), step.now(), entities);
  if (((traits_before | entity.traits) & compelling) != 0)
    settle_compulsion(entity, traits_before, step);
  if ((entity.traits & disabling) == 0) return;

  const CastState* cast = entities.cast_of(entity);
  const Traits heeded =
      entity.traits & ~(cast != nullptr ? step.game[cast->skill()].usable_while : 0);
  if ((heeded & hindering) != 0) end_dash(entity, step);
  if (cast != nullptr && (heeded & traits_barring(step.game[cast->skill()])) != 0)
    interrupt(entity, step);
}

}  // namespace riposte
