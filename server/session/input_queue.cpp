#include "session/input_queue.hpp"

#include <algorithm>
#include <utility>

namespace riposte {
namespace {

constexpr int window_seconds = 2;
/// A longer queue is what a stall has left, and not cover for jitter.
constexpr int most_cover_ms = 120;

}  // namespace

void InputQueue::push(v1::Input input, Instant now, Duration behind) {
  strides_ += input.stride() ? 1 : 0;
  if (2 * taken_ >= queue_.size())
    queue_.erase(queue_.begin(),
                 queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken_, 0)));
  queue_.push_back({std::move(input), now, behind});
}

void InputQueue::take(int saved_strides, bool casting, int tick_rate, std::vector<Waiting>& taken) {
  const int cover = most_cover_ms * tick_rate / 1000;
  taken.clear();
  while (strides_ > 1 + cover + saved_strides) {
    Waiting& stale = taken.emplace_back(pop());
    stale.skipped = stale.input.stride();
    strides_ -= stale.skipped ? 1 : 0;
  }

  const bool backlog = surplus_ > 0 || strides_ > 1 + cover;
  const int most = backlog && saved_strides > 0 && !casting ? 2 : 1;
  int strides = 0;
  while (!empty()) {
    const bool stride = oldest().input.stride();
    // A cast is judged from the pose after its own input, so no stride may follow it in its tick.
    if (stride && (strides == most || (strides > 0 && (taken.back().input.has_cast() ||
                                                       taken.back().input.has_hits()))))
      break;
    strides += stride ? 1 : 0;
    taken.push_back(pop());
  }
  strides_ -= strides;
  if (strides == 2) surplus_ = std::max(surplus_ - 1, 0);

  least_spare_ = window_ticks_ == 0 ? strides_ : std::min(least_spare_, strides_);
  if (++window_ticks_ < window_seconds * tick_rate) return;
  // One spare is kept, so that the rarest delays do not make it swing to and fro.
  surplus_ = std::max(least_spare_ - 1, 0);
  window_ticks_ = 0;
}

std::optional<v1::Input> InputQueue::take_oldest(Instant until) {
  if (empty() || oldest().arrived > until) return std::nullopt;
  strides_ -= oldest().input.stride() ? 1 : 0;
  return pop().input;
}

}  // namespace riposte
