// What a checkpoint holds.
#pragma once

#include <memory>
#include <vector>

#include "riposte/world.hpp"
#include "world/history.hpp"

namespace riposte {

struct SavedWorld {
  State state;
  History::Saved history;
  std::vector<PairKey> contacts;
  bool operator==(const SavedWorld&) const = default;
};

struct Checkpoint::Data {
  std::shared_ptr<const Rules> rules;
  const Kernels* kernels;
  SavedWorld world;
};

/// Whether every index in it fits the game and the rest of it.
bool is_sound(const SavedWorld& world, const Game& game);

}  // namespace riposte
