// Holds a round's hits to the game's `max_hits`. It finds the greatest number of victims that every
// strike can be allowed, and a strike with more keeps its nearest. So a duel loses nothing to a
// pile elsewhere, and the order of the strikes does not matter.
#pragma once

#include <vector>

#include "systems/hits/pending_hits.hpp"
#include "systems/step.hpp"

namespace riposte {

class HitBudget {
 public:
  /// No strike is cut to fewer hits.
  static constexpr std::size_t least_hits = 8;

  /// One strike's hits in this round.
  struct StrikeHits {
    CastId cast;
    std::size_t begin = 0;
    std::size_t end = 0;
    bool chain = false;  ///< It keeps its first, and not its nearest.
    bool cut = false;    ///< It has lost some.
  };

  void begin_round(std::size_t most);
  /// Its hits are the last that were added. This can move any that are pending.
  void add(const StrikeHits& strike, PendingHits& hits, const Step& step);
  /// Reports each strike that has lost hits, and says whether there are any.
  bool end_round(PendingHits& hits, const Step& step);

  /// Whether it has already had to cut some.
  [[nodiscard]] bool overrun() const { return share_ != SIZE_MAX; }
  /// One chain has been stopped at `least_hits`, so all are.
  void shorten_chains() { short_chains_ = true; }

 private:
  [[nodiscard]] std::size_t share_of(const StrikeHits& strike, std::size_t share) const {
    return std::min(strike.end - strike.begin, strike.chain && short_chains_ ? least_hits : share);
  }
  void lower_share(std::size_t pending);
  void trim(PendingHits& hits, const Step& step);

  std::vector<StrikeHits> strikes_;  ///< In order. Those with few hits are left out.
  std::size_t most_ = SIZE_MAX;
  std::size_t trim_at_ = SIZE_MAX;
  std::size_t share_ = SIZE_MAX;
  bool short_chains_ = false;
};

}  // namespace riposte
