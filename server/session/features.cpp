#include "session/features.hpp"

#include <algorithm>

namespace riposte {
namespace {

bool has_shots(const Game& game) {
  const auto has_capsule = [](const std::vector<Collider>& colliders) {
    return std::ranges::any_of(colliders, [](const Collider& collider) {
      return std::holds_alternative<CapsuleBody>(collider.body.shape);
    });
  };
  const auto is_shot = [](const Strike& strike) {
    const auto* zone = std::get_if<Zone>(&strike.delivery);
    return zone != nullptr && (std::holds_alternative<Ray>(zone->area.area.shape) ||
                               std::holds_alternative<Sphere>(zone->area.area.shape));
  };
  return has_capsule(game.triggers) ||
         std::ranges::any_of(game.archetypes, has_capsule, &Archetype::colliders) ||
         std::ranges::any_of(game.skills, [&](const Skill& skill) {
           return skill.max_pitch > Angle{} || std::ranges::any_of(skill.strikes, is_shot);
         });
}

bool has_abilities(const Game& game) {
  const auto needs_abilities = [](const Skill& skill) {
    return skill.two_point || skill.steered || skill.hold ||
           std::ranges::any_of(skill.strikes, [](const Strike& strike) {
             return std::holds_alternative<Summon>(strike.delivery);
           });
  };
  return game.scripts || !game.brush.empty() || std::ranges::any_of(game.skills, needs_abilities) ||
         std::ranges::any_of(game.statuses, [](const Status& status) {
           return !status.swaps.empty() || status.tether;
         });
}

}  // namespace

std::vector<ClientFeature> features_needed(const Game& game) {
  std::vector<ClientFeature> needed;
  if (game.gravity > Speed{}) needed.push_back({"ground", "gravity and maps"});
  if (has_shots(game)) needed.push_back({"shots", "rays, spheres, capsule bodies and pitch"});
  if (has_abilities(game))
    needed.push_back(
        {"abilities", "summons, swapped skills, new aims, tethers, brush and scripts"});
  return needed;
}

}  // namespace riposte
