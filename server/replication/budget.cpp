#include "replication/budget.hpp"

#include <bit>
#include <vector>

namespace riposte {
namespace {

/// One that is this far off is sent half as often as one that is close by.
constexpr float halving_distance = 10;
constexpr float weight_of_change = 4;
constexpr std::size_t usual_bid_bytes = 8;

float urgency_of(const Bid& bid) {
  return static_cast<float>(bid.waited + 1) * (bid.changed ? weight_of_change : 1) /
         (1 + (bid.distance / halving_distance));
}

/// Sorts the most urgent first, and ends with the bid's index.
using Rank = std::uint64_t;

/// Gives what it has spent. The first is granted whatever its size.
std::size_t grant(std::span<Rank> ranks, std::span<Bid> bids, std::size_t bytes) {
  std::size_t spent = 0;
  // In a crowd, most would be sorted in vain.
  const std::size_t run = (bytes / usual_bid_bytes) + 8;
  for (bool full = false; !full && !ranks.empty();) {
    const std::span<Rank> next = ranks.first(std::min(run, ranks.size()));
    std::ranges::nth_element(ranks, next.end());
    std::ranges::sort(next);
    for (const Rank rank : next) {
      Bid& bid = bids[static_cast<std::uint32_t>(rank)];
      bid.granted = spent == 0 || spent + bid.bytes <= bytes;
      spent += bid.granted ? bid.bytes : 0;
      full |= !bid.granted;
    }
    ranks = ranks.subspan(next.size());
  }
  return spent;
}

}  // namespace

void ration(std::span<Bid> bids, std::size_t bytes) {
  static thread_local std::vector<Rank> in_reach;
  static thread_local std::vector<Rank> beyond;
  in_reach.clear();
  beyond.clear();
  std::size_t wanted_beyond = 0;
  for (std::uint32_t i = 0; i < bids.size(); ++i) {
    const Bid& bid = bids[i];
    const Rank rank = (Rank{~std::bit_cast<std::uint32_t>(urgency_of(bid))} << 32U) | i;
    (bid.in_reach ? in_reach : beyond).push_back(rank);
    wanted_beyond += bid.in_reach ? 0 : bid.bytes;
  }
  const std::size_t spent = grant(in_reach, bids, bytes - std::min(wanted_beyond, bytes / 4));
  grant(beyond, bids, bytes - std::min(spent, bytes));
}

}  // namespace riposte
