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

const Playback::Sample* Playback::View::find(EntityId id) const {
  const auto found = std::ranges::lower_bound(samples, id, {}, &Sample::id);
  return found != samples.end() && found->id == id ? &*found : nullptr;
}

void Playback::push(Tick tick, std::span<const EntityView> table, std::string_view deferred) {
  static thread_local std::vector<EntityView> merged;
  if (!deferred.empty()) merged.assign(table.begin(), table.end());
  View view{tick, std::move(spare_)};
  view.samples.resize(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    const EntityView& entity = table[i];
    const bool waits = i / 8 < deferred.size() && ((deferred[i / 8] >> (i % 8)) & 1) != 0;
    const Sample* last = waits && !views_.empty() ? views_.back().find(entity.id) : nullptr;
    view.samples[i] = last != nullptr ? *last : Sample{entity.id, entity.pose, entity.placed, tick};
    if (last != nullptr)
      merged[i] = latest_[static_cast<std::size_t>(last - views_.back().samples.data())];
  }
  if (!deferred.empty()) merged_.swap(merged);
  latest_ = deferred.empty() ? table : merged_;
  // A room that stands still repeats its tick.
  if (!views_.empty() && newest() == tick) views_.pop_back();
  views_.push_back(std::move(view));
  spare_ = {};
  if (std::ssize(views_) <= (delay_ / parts_of_tick) + most_error + 2) return;
  spare_ = std::move(views_.front().samples);
  views_.pop_front();
}

void Playback::advance() {
  // The latest tick is on average half a tick old.
  const std::int64_t mark = (newest().count * parts_of_tick) + (parts_of_tick / 2) - delay_;
  std::int64_t clock = clock_ ? *clock_ + parts_of_tick : mark;
  if (std::abs(mark - clock) > most_error * parts_of_tick) {
    clock = mark;
    error_ = 0;
  }
  error_ += (static_cast<double>(mark - clock) - error_) / 16;
  if (std::abs(error_) > tolerated_error) clock += error_ > 0 ? nudge : -nudge;
  clock_ = clock;
}

Moment Playback::shown(std::int64_t ahead) const {
  const std::int64_t most = newest().count * parts_of_tick;
  return moment_before(newest(),
                       most - std::clamp<std::int64_t>(clock_.value_or(most) + ahead, 0, most));
}

std::optional<Pose> Playback::pose_at(EntityId id, Moment moment) const {
  auto later = views_.end();
  while (later != views_.begin() && std::prev(later)->tick > moment.tick) --later;
  const bool recent = later != views_.begin() && moment.tick <= newest();
  const Sample* from = recent ? std::prev(later)->find(id) : nullptr;
  if (from == nullptr) return std::nullopt;
  for (; later != views_.end(); ++later) {
    const Sample* to = later->find(id);
    if (to == nullptr || to->placed != from->placed) break;
    if (to->taken <= moment.tick) continue;
    const std::int64_t parts =
        ((moment.tick - from->taken).count * parts_of_tick) + moment.fraction;
    return between(from->pose, to->pose,
                   static_cast<std::uint8_t>(parts / (to->taken - from->taken).count));
  }
  return from->pose;
}

}  // namespace riposte::client
