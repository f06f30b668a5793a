#include "state/history.hpp"

#include "rules/rewind.hpp"

namespace riposte {

History::History(const Game& game, const Kernels& kernels) {
  const Tick depth = history_depth(game);
  for (Tick tick; tick <= depth; tick += Tick{1}) frames_.emplace_back(game, kernels);
}

bool History::covers(Moment moment, Tick now) const {
  const Tick oldest = std::max(now - Tick(std::ssize(frames_) - 1), Tick{0});
  return Moment{oldest} <= moment && moment <= Moment{now};
}

Moving History::moving(ColliderHandle handle, const RewindView& then) const {
  Moving moving = then.frame.moving(handle);
  if (then.time == HistoryFrame::end_of_tick) return moving;
  const EntitySample& sample = then.frame.saved().samples[handle.slot()];
  moving.path.to = then.pose_of(handle.slot());
  // The tick before is in the frame before, unless the entity was placed between the two.
  const std::vector<EntitySample>& earlier = frame(then.moment.tick).saved().samples;
  if (handle.slot() < earlier.size() && earlier[handle.slot()].id == sample.id &&
      earlier[handle.slot()].path.to == sample.path.from) {
    moving.path.from = RewindView{frame(then.moment.tick), then.time}.pose_of(handle.slot());
  }
  return moving;
}

void History::find_along(Position from, Position to, Length range, const RewindView& then,
                         Column<std::uint32_t>& found) const {
  const Length earlier =
      then.time == HistoryFrame::end_of_tick ? Length{} : frame(then.moment.tick).most_travel();
  then.frame.find_along(from, to, range + earlier, found);
}

History::Saved History::save() const {
  Saved saved;
  saved.reserve(frames_.size());
  for (const HistoryFrame& frame : frames_) saved.push_back(frame.saved());
  return saved;
}

void History::restore(const Saved& saved) {
  for (std::size_t i = 0; i < frames_.size(); ++i) frames_[i].restore(saved[i]);
}

}  // namespace riposte
