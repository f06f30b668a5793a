// The last few ticks' views, and the moment among them that the client is showing.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "riposte/views.hpp"

namespace riposte::client {

const EntityView* find_in(std::span<const EntityView> view, EntityId id);

class Playback {
 public:
  /// `delay` is in 256ths of a tick.
  void start(std::int64_t delay) { delay_ = delay; }

  /// Those that are `deferred` stay as they last were. It borrows the table until the next call
  /// ends.
  void push(Tick tick, std::span<const EntityView> table, std::string_view deferred);
  [[nodiscard]] std::span<const EntityView> latest() const { return latest_; }

  /// Moves on by one tick, or by a little more or less while it is off its mark.
  void advance();
  /// `ahead` is in 256ths of a tick.
  [[nodiscard]] Moment shown(std::int64_t ahead = 0) const;
  [[nodiscard]] std::optional<Pose> pose_at(EntityId id, Moment moment) const;

 private:
  struct Sample {
    EntityId id{};
    Pose pose;
    Tick placed;
    Tick taken;  ///< Earlier than its view's tick if it was deferred.
  };
  struct View {
    Tick tick;
    std::vector<Sample> samples;

    [[nodiscard]] const Sample* find(EntityId id) const;
  };

  [[nodiscard]] Tick newest() const { return views_.empty() ? Tick{} : views_.back().tick; }

  std::int64_t delay_ = 0;
  std::span<const EntityView> latest_;
  std::vector<EntityView> merged_;  ///< The latest, if any were deferred.
  std::deque<View> views_;          ///< Ticks whose updates were lost are missing.
  std::vector<Sample> spare_;
  std::optional<std::int64_t> clock_;
  double error_ = 0;  ///< Smoothed.
};

}  // namespace riposte::client
