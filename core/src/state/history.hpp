// The frames of the last few ticks, through which a query looks at any recent moment.
#pragma once

#include <vector>

#include "state/history_frame.hpp"

namespace riposte {

/// The world as it was at one moment.
struct RewindView {
  const HistoryFrame& frame;
  int time;  ///< Within the frame's tick.
  Moment moment;

  [[nodiscard]] Pose pose_of(Slot slot) const {
    const Path& path = frame.saved().samples[slot].path;
    return interpolate(path.from, path.to, time, HistoryFrame::end_of_tick);
  }

  /// Empty if it has been placed since.
  [[nodiscard]] std::optional<Pose> pose_of(const Entity& entity,
                                            const EntityTable& entities) const {
    return entity.placed <= moment.tick ? std::optional(pose_of(entities.slot_of(entity)))
                                        : std::nullopt;
  }

  /// Its owner, if it was a hurtbox in one of the layers and has not died or teleported since.
  [[nodiscard]] const Entity* victim(ColliderHandle handle, Layers layers,
                                     const EntityTable& entities) const {
    if (handle.fixed()) return nullptr;
    // A newer entity in the same slot was placed after the moment, so this rules it out too.
    const Entity& entity = entities.slots()[handle.slot()];
    if (!entity.alive() || entity.placed > moment.tick) return nullptr;
    return frame.is_live_hurtbox(handle) && (frame.collider(handle).layers & layers) != 0 ? &entity
                                                                                          : nullptr;
  }
};

class History {
 public:
  using Saved = std::vector<HistoryFrame::Saved>;

  History(const Game& game, const Kernels& kernels);

  void record(const EntityTable& entities, Tick now) {
    frames_[place_of(now)].capture(entities, now);
  }
  [[nodiscard]] const HistoryFrame& frame(Tick tick) const { return frames_[place_of(tick)]; }
  [[nodiscard]] bool covers(Moment moment, Tick now) const;

  [[nodiscard]] RewindView at(Moment moment) const {
    // A frame spans the time from the tick before it to its own.
    if (moment.fraction == 0) return {frame(moment.tick), HistoryFrame::end_of_tick, moment};
    return {frame(moment.tick + Tick{1}), moment.fraction, moment};
  }

  // These two cover the tick's length of time that ends at that moment.
  [[nodiscard]] Moving moving(ColliderHandle handle, const RewindView& then) const;
  void find_along(Position from, Position to, Length range, const RewindView& then,
                  Column<std::uint32_t>& found) const;

  [[nodiscard]] Saved save() const;
  void restore(const Saved& saved);

 private:
  [[nodiscard]] std::size_t place_of(Tick tick) const {
    return static_cast<std::size_t>(tick.count) % frames_.size();
  }

  std::vector<HistoryFrame> frames_;
};

}  // namespace riposte
