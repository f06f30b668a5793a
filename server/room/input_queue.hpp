// Holds a client's inputs until their tick.
//
// A predicting client sends one stride for each tick, and gets one taken on each. When the queue
// runs dry its entity waits, so the queue grows to cover the link's jitter. From then on every
// stride is taken equally long after it was sent, and a strike comes from where its caster saw it.
#pragma once

#include <deque>
#include <vector>

#include "riposte/v1/session.pb.h"
#include "room/schedule.hpp"

#include "riposte/units.hpp"

namespace riposte {

class InputQueue {
 public:
  struct Waiting {
    v1::Input input;
    Instant arrived;
  };

  void push(const v1::Input& input, Instant now);
  [[nodiscard]] std::size_t size() const { return waiting_.size(); }

  /// This tick's inputs. `may_hurry` allows a second stride, to work off a backlog.
  void take(bool may_hurry, int tick_rate, std::vector<Waiting>& taken);

 private:
  std::deque<Waiting> waiting_;
  int strides_ = 0;      ///< Among those waiting.
  int least_spare_ = 0;  ///< The fewest left over after any tick of this window.
  int window_ticks_ = 0;
  int surplus_ = 0;  ///< Strides that the last window never needed.
};

}  // namespace riposte
