// A game, with what is worked out from it and shared by a world and its checkpoints. A world makes
// another only when a wall changes.
#pragma once

#include <memory>
#include <vector>

#include "rules/numbers.hpp"
#include "terrain/terrain.hpp"

namespace riposte {

struct Rules {
  Rules(std::shared_ptr<const Game> checked_game, std::span<const Wall> named_walls)
      : game(std::move(checked_game)), terrain(*game, named_walls), usual(usual_attributes(*game)) {
    for (const Skill& skill : game->skills) outlines.push_back(outline_of(skill, *game));
    for (const Archetype& archetype : game->archetypes) hulls.push_back(hull_of(archetype));
  }

  std::shared_ptr<const Game> game;
  Terrain terrain;
  std::vector<double> usual;           ///< By attribute.
  std::vector<SkillOutline> outlines;  ///< By skill.
  std::vector<Hull> hulls;             ///< By archetype.
};

}  // namespace riposte
