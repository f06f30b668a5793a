#include "replication/budget.hpp"

#include <array>
#include <numeric>
#include <vector>

namespace riposte {

std::span<const std::uint32_t> ration(
    std::span<const Rank> ranks, std::size_t bytes,
    const std::function<std::size_t(std::size_t place)>& size_of) {
  static thread_local std::vector<std::uint32_t> sorted;
  static thread_local std::vector<std::uint32_t> granted;
  // A counting sort, which leaves in `ends` where each rank's places end.
  std::array<std::uint32_t, no_rank + 1> ends{};
  for (const Rank rank : ranks) ++ends[rank];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  sorted.resize(ranks.size());
  for (std::uint32_t place = 0; place < ranks.size(); ++place) sorted[ends[ranks[place]]++] = place;
  const std::span<const std::uint32_t> bids = std::span(sorted).first(ends[no_rank - 1]);
  std::span<const std::uint32_t> in_reach = bids.first(ends[first_rank_beyond - 1]);
  std::span<const std::uint32_t> beyond = bids.subspan(in_reach.size());

  granted.clear();
  std::size_t spent = 0;
  const auto grant = [&](std::span<const std::uint32_t>& waiting, std::size_t most, bool top) {
    for (; !waiting.empty(); waiting = waiting.subspan(1), top = false) {
      const std::size_t size = size_of(waiting.front());
      if (!top && spent + size > most) return;
      spent += size;
      granted.push_back(waiting.front());
    }
  };
  grant(beyond, bytes / 4, true);
  grant(in_reach, bytes, true);
  grant(beyond, bytes, false);
  return granted;
}

}  // namespace riposte
