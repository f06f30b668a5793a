// Holds a client's inputs until their tick.
//
// A predicting client sends one stride for each tick, and gets one taken on each. When the queue
// runs dry its entity waits, so the queue grows to cover the link's jitter. From then on every
// stride is taken equally long after it was sent, and a strike comes from where its caster saw it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ops/schedule.hpp"
#include "riposte/units.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte {

class InputQueue {
 public:
  struct Waiting {
    v1::Input input;
    Instant arrived;
    Duration behind{};     ///< How old its client's latest update was by then.
    bool skipped = false;  ///< Its walk is dropped: it could never be caught up on.
  };

  /// It leaves a used input in its place.
  void push(v1::Input& input, Instant now, Duration behind);

  /// This tick's inputs. It works off a backlog with the strides that the entity has saved, two
  /// a tick, unless it is casting. They last until the next push.
  std::span<Waiting> take(int saved_strides, bool casting, int tick_rate);
  /// The oldest, if it came by then.
  std::optional<v1::Input> take_oldest(Instant until);
  /// As much as a steady client uses, for prefetching.
  [[nodiscard]] std::span<const Waiting> front() const {
    return std::span(queue_).first(std::min<std::size_t>(queue_.size(), 2));
  }

 private:
  [[nodiscard]] bool empty() const { return taken_ == end_; }
  [[nodiscard]] const Waiting& oldest() const { return queue_[taken_]; }
  Waiting& pop() { return queue_[taken_++]; }

  std::vector<Waiting> queue_;
  std::size_t taken_ = 0;  ///< From the front of it.
  std::size_t end_ = 0;    ///< Those from here on are kept only for their memory.
  int strides_ = 0;        ///< Among those waiting.
  int least_spare_ = 0;    ///< The fewest left over after any tick of this window.
  int window_ticks_ = 0;
  int surplus_ = 0;  ///< Strides that the last window never needed.
};

}  // namespace riposte
