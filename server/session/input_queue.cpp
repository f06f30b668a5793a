#include "session/input_queue.hpp"

#include <algorithm>
#include <utility>

namespace riposte {
namespace {

constexpr int window_seconds = 2;
/// A longer queue is what a stall has left, and not cover for jitter.
constexpr int most_cover_ms = 120;

bool strikes(const v1::Input& input) { return input.has_cast() || input.has_hits(); }

}  // namespace

void InputQueue::push(v1::Input& input, Instant now, Duration behind) {
  strides_ += input.stride() ? 1 : 0;
  if (taken_ > 0 && 2 * taken_ >= end_) {
    const std::span<Waiting> waiting = std::span(queue_).first(end_).subspan(taken_);
    std::ranges::move(waiting, queue_.begin());
    end_ = waiting.size();
    taken_ = 0;
  }
  if (end_ == queue_.size()) queue_.emplace_back();
  Waiting& added = queue_[end_++];
  added.input.Swap(&input);
  added.arrived = now;
  added.behind = behind;
  added.skipped = false;
}

std::span<InputQueue::Waiting> InputQueue::take(int saved_strides, bool casting, int tick_rate) {
  const int cover = most_cover_ms * tick_rate / 1000;
  const std::size_t first = taken_;
  while (strides_ > 1 + cover + saved_strides) {
    Waiting& stale = pop();
    stale.skipped = stale.input.stride();
    strides_ -= stale.skipped ? 1 : 0;
  }

  const bool backlog = surplus_ > 0 || strides_ > 1 + cover;
  const int most = backlog && saved_strides > 0 && !casting ? 2 : 1;
  int strides = 0;
  while (!empty()) {
    const bool stride = oldest().input.stride();
    // A cast is judged from the pose after its own input, so no stride may follow it in its tick.
    if (stride && (strides == most || (strides > 0 && strikes(queue_[taken_ - 1].input)))) break;
    strides += stride ? 1 : 0;
    pop();
  }
  strides_ -= strides;
  if (strides == 2) surplus_ = std::max(surplus_ - 1, 0);

  least_spare_ = window_ticks_ == 0 ? strides_ : std::min(least_spare_, strides_);
  if (++window_ticks_ >= window_seconds * tick_rate) {
    // One spare is kept, so that the rarest delays do not make it swing to and fro.
    surplus_ = std::max(least_spare_ - 1, 0);
    window_ticks_ = 0;
  }
  return std::span(queue_).subspan(first, taken_ - first);
}

std::optional<v1::Input> InputQueue::take_oldest(Instant until) {
  if (empty() || oldest().arrived > until) return std::nullopt;
  strides_ -= oldest().input.stride() ? 1 : 0;
  return std::move(pop().input);
}

}  // namespace riposte
