// Keeps a room's records within their limits.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace riposte::journal {

/// Erases the oldest entry for as long as `too_many` says so of it.
template <class Map, class Age, class TooMany>
void forget_oldest(Map& map, const Age& age_of, const TooMany& too_many) {
  std::vector<typename Map::iterator> order;
  order.reserve(map.size());
  for (auto entry = map.begin(); entry != map.end(); ++entry) order.push_back(entry);
  std::ranges::sort(order, {}, [&](auto entry) { return std::invoke(age_of, entry->second); });
  for (const auto entry : order) {
    if (!too_many(entry->second)) return;
    map.erase(entry);
  }
}

}  // namespace riposte::journal
