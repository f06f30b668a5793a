#include "playback.hpp"

#include <algorithm>

#include <utility>
#include "riposte/prediction.hpp"

namespace riposte::client {
namespace {

/// An error of this many ticks is mended at once. Views are kept for as long.
constexpr std::int64_t most_error = 6;
/// A steady clock matters more than an exact one: a strike is judged by its cast's lag.
constexpr double tolerated_error = 0.6 * parts_of_tick;
constexpr std::int64_t nudge = parts_of_tick / 32;

}  // namespace

const EntityView* find_in(std::span<const EntityView> view, EntityId id) {
  const auto found = std::ranges::lower_bound(view, id, {}, &EntityView::id);
  return found != view.end() && found->id == id ? &*found : nullptr;
}

void Playback::push(Tick tick, std::vector<EntityView>& view) {
  // A room that stands still repeats its tick.
  if (std::exchange(latest_, tick) == tick && !views_.empty()) views_.pop_back();
  views_.push_back(std::move(view));
  view = {};
  if (std::ssize(views_) <= (delay_ / parts_of_tick) + most_error + 2) return;
  view = std::move(views_.front());
  views_.pop_front();
}

void Playback::advance() {
  // The latest tick is on average half a tick old.
  const std::int64_t mark = (latest_.count * parts_of_tick) + (parts_of_tick / 2) - delay_;
  std::int64_t clock = clock_ ? *clock_ + parts_of_tick : mark;
  if (std::abs(mark - clock) > most_error * parts_of_tick) {
    clock = mark;
    error_ = 0;
  }
  error_ += (static_cast<double>(mark - clock) - error_) / 16;
  if (std::abs(error_) > tolerated_error) clock += error_ > 0 ? nudge : -nudge;
  clock_ = clock;
}

Moment Playback::shown() const {
  const std::int64_t newest = latest_.count * parts_of_tick;
  return moment_before(latest_,
                       newest - std::clamp<std::int64_t>(clock_.value_or(newest), 0, newest));
}

const EntityView* Playback::find(EntityId id, Tick tick) const {
  const std::int64_t age = (latest_ - tick).count;
  return age < 0 || age >= std::ssize(views_)
             ? nullptr
             : find_in(views_[views_.size() - 1 - static_cast<std::size_t>(age)], id);
}

std::optional<Pose> Playback::pose_at(EntityId id, Moment moment) const {
  const EntityView* from = find(id, moment.tick);
  if (from == nullptr) return std::nullopt;
  const EntityView* to = find(id, moment.tick + Tick{1});
  return to == nullptr || to->placed != from->placed
             ? from->pose
             : between(from->pose, to->pose, moment.fraction);
}

}  // namespace riposte::client
