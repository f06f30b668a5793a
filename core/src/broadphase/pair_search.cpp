#include "broadphase/pair_search.hpp"

#include <bit>

namespace riposte {
namespace {

/// The grid tries each disc against all of its cell, whatever their filters. Past this many tries
/// for each, the tree is quicker.
constexpr std::int64_t tries_per_disc = 512;

}  // namespace

bool PairSearch::can_pair(const TreePoint& disc, const Region& region) {
  const auto& [x, y, z] = disc.at;
  return (region.groups & std::rotl(disc.groups, 16)) != 0 &&
         region.reaches(Bounds{x.count, z.count, x.count, z.count}.grown(
             static_cast<std::int64_t>(disc.reach)));
}

bool PairSearch::find_all(const Grid& grid, std::size_t most, const LotOf& lot_of,
                          SimdBuffer<PairKey>& pairs) {
  if (grid.find_pairs(pairs, most, tries_per_disc * static_cast<std::int64_t>(grid.size())))
    return true;

  tree_.clear();
  grid.for_each_disc([&](std::uint32_t id, Position at, std::int32_t radius, std::uint32_t filter) {
    if (filter != 0) tree_.add({at, id, static_cast<double>(radius), filter, lot_of(id)});
  });
  tree_.build();
  if (pairs.size() > most) return false;
  pairs.clear();
  for (const TreePoint& disc : tree_.points()) {
    tree_.search(
        disc.at, [&](const Region& region, double /*distance*/) { return can_pair(disc, region); },
        [&](const TreePoint& other, double /*distance*/) {
          if (disc.id < other.id) pairs.push_back(pair_key(disc.id, other.id));
        });
    if (pairs.size() > most) return false;
  }
  return true;
}

}  // namespace riposte
