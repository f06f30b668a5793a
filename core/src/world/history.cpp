#include "world/history.hpp"

namespace riposte {

// Contacts need the last tick's scene, however short the game's history is.
History::History(const Game& game, const Kernels& kernels) {
  const Tick depth = std::max(game.ticks(game.history), Tick{1});
  for (Tick tick; tick <= depth; tick += Tick{1}) scenes_.emplace_back(game, kernels);
}

bool History::covers(Moment moment, Tick now) const {
  const Tick oldest = std::max(now - Tick(std::ssize(scenes_) - 1), Tick{0});
  return Moment{oldest} <= moment && moment <= Moment{now};
}

History::Saved History::save() const {
  Saved saved;
  saved.reserve(scenes_.size());
  for (const Scene& scene : scenes_) saved.push_back(scene.saved());
  return saved;
}

void History::restore(const Saved& saved) {
  for (std::size_t i = 0; i < scenes_.size(); ++i) scenes_[i].restore(saved[i]);
}

}  // namespace riposte
