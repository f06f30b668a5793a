#include "room/budget.hpp"

#include <utility>
#include <vector>

namespace riposte {
namespace {

/// One that is this far off is sent half as often as one that is close by.
constexpr float halving_distance = 10;
constexpr float weight_of_change = 4;

float urgency_of(const Bid& bid) {
  return static_cast<float>(bid.waited + 1) * (bid.changed ? weight_of_change : 1) /
         (1 + (bid.distance / halving_distance));
}

}  // namespace

void ration(std::span<Bid> bids, std::size_t bytes) {
  static thread_local std::vector<std::pair<float, Bid*>> queue;
  queue.clear();
  std::size_t wanted_beyond_reach = 0;
  for (Bid& bid : bids) {
    queue.emplace_back(-urgency_of(bid), &bid);
    wanted_beyond_reach += bid.in_reach ? 0 : bid.bytes;
  }
  std::ranges::sort(queue);

  std::size_t spent = 0;
  const auto grant = [&](bool in_reach, std::size_t limit) {
    bool first = true;
    for (const auto& [urgency, bid] : queue) {
      if (bid->granted || bid->in_reach != in_reach) continue;
      if (!std::exchange(first, false) && spent + bid->bytes > limit) continue;
      bid->granted = true;
      spent += bid->bytes;
    }
  };
  grant(true, bytes - std::min(wanted_beyond_reach, bytes / 4));
  grant(false, bytes);
}

}  // namespace riposte
