#include "world/history.hpp"

#include "rules/rewind.hpp"

namespace riposte {

History::History(const Game& game, const Kernels& kernels) {
  const Tick depth = history_depth(game);
  for (Tick tick; tick <= depth; tick += Tick{1}) scenes_.emplace_back(game, kernels);
}

bool History::covers(Moment moment, Tick now) const {
  const Tick oldest = std::max(now - Tick(std::ssize(scenes_) - 1), Tick{0});
  return Moment{oldest} <= moment && moment <= Moment{now};
}

Moving History::moving(Handle handle, const Then& then) const {
  Moving moving = then.scene.moving(handle);
  if (then.time == Scene::end_of_tick) return moving;
  const Stance& stance = then.scene.saved().stances[handle.slot()];
  moving.path.to = then.pose_of(handle.slot());
  // The tick before is in the scene before, unless the entity was placed between the two.
  const std::vector<Stance>& earlier = scene(then.moment.tick).saved().stances;
  if (handle.slot() < earlier.size() && earlier[handle.slot()].id == stance.id &&
      earlier[handle.slot()].path.to == stance.path.from) {
    moving.path.from = Then{scene(then.moment.tick), then.time}.pose_of(handle.slot());
  }
  return moving;
}

void History::find_along(Position from, Position to, Length range, const Then& then,
                         Column<std::uint32_t>& found) const {
  const Length earlier =
      then.time == Scene::end_of_tick ? Length{} : scene(then.moment.tick).most_travel();
  then.scene.find_along(from, to, range + earlier, found);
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
