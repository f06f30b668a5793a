// A game, with what is worked out from it once and then shared by a world and its checkpoints.
#pragma once

#include <memory>
#include <vector>

#include "map/terrain.hpp"

namespace riposte {

struct Rules {
  explicit Rules(std::shared_ptr<const Game> checked_game)
      : game(std::move(checked_game)), terrain(*game) {
    for (const Skill& skill : game->skills) outlines.push_back(outline_of(skill, *game));
    for (const Archetype& archetype : game->archetypes) bulks.push_back(bulk_of(archetype));
  }

  std::shared_ptr<const Game> game;
  Terrain terrain;
  std::vector<SkillOutline> outlines;  ///< By skill.
  std::vector<Bulk> bulks;             ///< By archetype.
};

}  // namespace riposte
