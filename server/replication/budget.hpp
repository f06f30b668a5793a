// How many bytes a client may be sent, and which entities get them when there are too few.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>

namespace riposte {

/// What a quiet time saves, up to a quarter of a second's worth, a busy one can spend.
class Budget {
 public:
  Budget(std::size_t bytes_per_second, int tick_rate)
      : income_(static_cast<std::int64_t>(bytes_per_second) / tick_rate),
        most_(std::max(static_cast<std::int64_t>(bytes_per_second) / 4, income_)) {}

  /// Once for each update. Gives the bytes that it may take.
  std::size_t earn() {
    saved_ = std::min(saved_ + income_, most_);
    return static_cast<std::size_t>(std::max<std::int64_t>(saved_, 0));
  }
  /// What must be sent is sent whatever it costs, so this can leave a debt.
  void spend(std::size_t bytes) {
    saved_ = std::max(saved_ - static_cast<std::int64_t>(bytes), -most_);
  }

 private:
  std::int64_t income_;
  std::int64_t most_;
  std::int64_t saved_ = most_;
};

/// Those in reach come first. Among either kind, the near and the changed do, and a bid grows as
/// it waits.
struct Bid {
  bool in_reach = false;
  bool changed = false;      ///< It has appeared, or done more than move.
  float distance = 0;        ///< In metres.
  std::uint32_t waited = 0;  ///< Updates that have gone without it.
};

/// The lower, the sooner. Those in reach are below `first_rank_beyond`.
using Rank = std::uint32_t;
inline constexpr Rank first_rank_beyond = 256;
/// For an entity that has nothing to bid for.
inline constexpr Rank no_rank = 2 * first_rank_beyond;

/// It has no branch, so that a loop over a crowd is vectorized.
inline Rank rank_of(const Bid& bid) {
  constexpr float halving_distance = 10;  // One this far off is sent half as often as one close by.
  constexpr int weight_of_change = 4;
  constexpr float most_urgent = 1 << 20;
  const int weight = 1 + ((weight_of_change - 1) * int{bid.changed});
  const float urgency = static_cast<float>(static_cast<std::int32_t>(bid.waited) + 1) *
                        static_cast<float>(weight) / (1 + (bid.distance / halving_distance));
  // A float's top bits count eight steps to each doubling.
  const std::int32_t steps =
      (std::bit_cast<std::int32_t>(most_urgent) - std::bit_cast<std::int32_t>(urgency)) >> 20U;
  return (Rank{!bid.in_reach} * first_rank_beyond) +
         static_cast<Rank>(std::min(std::max(steps, 0), int{first_rank_beyond} - 1));
}

/// Lists the places of the ranks that get a share of those bytes. A quarter is kept for those
/// beyond reach. The top one of either kind is granted whatever its size, so none starves. The list
/// lasts until this thread's next call.
std::span<const std::uint32_t> ration(std::span<const Rank> ranks, std::size_t bytes,
                                      const std::function<std::size_t(std::size_t place)>& size_of);

}  // namespace riposte
