#include "broadphase/pair_tracker.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace riposte {
namespace {

std::size_t bucket_of(PairKey key, unsigned shift) {
  return (key * 0x9E37'79B9'7F4A'7C15U) >> shift;
}

}  // namespace

void PairTracker::update(std::span<const PairKey> pairs) {
  if (keys_.size() == 0) remember({});
  find_enters(pairs);
  find_exits();
  remember(pairs);
}

void PairTracker::find_enters(std::span<const PairKey> pairs) {
  // Each lookup is a chain of cache misses. Taking one link a pass, for all pairs and with no
  // branch, lets many misses overlap.
  std::uint32_t* const places = places_.reset(pairs.size());
  const std::uint32_t* const buckets = buckets_.data();
  const unsigned shift = shift_;
  for (std::size_t i = 0; i < pairs.size(); ++i) places[i] = buckets[bucket_of(pairs[i], shift)];

  std::uint32_t* const searching = searching_.reset(pairs.size());
  std::iota(searching, searching + pairs.size(), 0U);
  const PairKey* const keys = keys_.data();
  const std::uint32_t* const next = next_.data();
  for (std::size_t count = pairs.size(); count > 0;) {
    std::size_t unmatched = 0;
    for (const std::uint32_t i : std::span(searching, count)) {
      searching[unmatched] = i;
      unmatched += static_cast<std::size_t>(keys[places[i]] != pairs[i]);
    }
    count = 0;
    for (const std::uint32_t i : std::span(searching, unmatched)) {
      searching[count] = i;
      count += static_cast<std::size_t>((places[i] = next[places[i]]) != 0);
    }
  }

  std::uint8_t* const kept = kept_.data();
  PairKey* entered = enters_.reset(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::uint32_t place = places[i];
    kept[place] = 1;
    *entered = pairs[i];
    entered += static_cast<int>(place == 0);
  }
  enters_.keep_until(entered);
}

void PairTracker::find_exits() {
  exits_.reset(keys_.size());
  PairKey* exited = exits_.data();
  for (std::size_t place = 1, end = keys_.size(); place < end; ++place) {
    *exited = keys_[place];
    exited += 1 - kept_[place];
  }
  exits_.keep_until(exited);
}

void PairTracker::remember(std::span<const PairKey> pairs) {
  const std::size_t places = pairs.size() + 1;
  keys_.reset(places);
  next_.reset(places);
  kept_.reset(places);
  buckets_.reset(std::bit_ceil(2 * places));
  shift_ = 64U - static_cast<unsigned>(std::countr_zero(buckets_.size()));
  std::fill_n(kept_.data(), places, 0);
  std::fill_n(buckets_.data(), buckets_.size(), 0);

  keys_[0] = 0;  // A handle never pairs with itself, so no key is 0.
  next_[0] = 0;
  std::ranges::copy(pairs, keys_.data() + 1);
  for (std::uint32_t place = 1; place < places; ++place) {
    next_[place] = std::exchange(buckets_[bucket_of(keys_[place], shift_)], place);
  }
}

}  // namespace riposte
