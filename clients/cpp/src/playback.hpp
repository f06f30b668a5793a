// The last few ticks' views, and the moment among them that the client is showing.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "riposte/views.hpp"

namespace riposte::client {

const EntityView* find_in(std::span<const EntityView> view, EntityId id);

class Playback {
 public:
  /// `delay` is in 256ths of a tick.
  void start(std::int64_t delay) { delay_ = delay; }

  /// Swaps in the next tick's view. What comes back is only for its memory.
  void push(Tick tick, std::vector<EntityView>& view);
  [[nodiscard]] std::span<const EntityView> latest() const {
    return views_.empty() ? std::span<const EntityView>() : views_.back();
  }

  /// Moves on by one tick, or by a little more or less while it is off its mark.
  void advance();
  [[nodiscard]] Moment shown() const;
  [[nodiscard]] std::optional<Pose> pose_at(EntityId id, Moment moment) const;

 private:
  [[nodiscard]] const EntityView* find(EntityId id, Tick tick) const;

  std::int64_t delay_ = 0;
  Tick latest_;
  std::deque<std::vector<EntityView>> views_;
  std::optional<std::int64_t> clock_;
  double error_ = 0;  ///< Smoothed.
};

}  // namespace riposte::client
