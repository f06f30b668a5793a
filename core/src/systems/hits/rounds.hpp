// The one place where hits take effect.
#pragma once

#include <vector>

#include "state/slot_buckets.hpp"
#include "systems/hits/effects.hpp"
#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Lower for a heavier hit, and then for a nearer one.
__extension__ using HitRank = unsigned __int128;

struct RankedHit {
  HitRank rank = 0;
  PendingHit pending;
};

/// A victim takes a round's hits heaviest first, then nearest first, then by lot. Attributes and
/// traits change only between rounds. So neither the order in which commands arrived nor the one in
/// which entities joined decides who gets a kill.
///
/// Its members are kept from one round to the next only for their capacity.
class Rounds {
 public:
  /// Applies the gathered hits, then those that they set off, and so on, round by round. The
  /// handlers that wait are called between rounds.
  void apply_all(HitCollector& collector);
  /// For a hit that comes before any is gathered. The casts that it sets off strike with the rest.
  void apply_at_once(HitCollector& collector);

 private:
  /// What orders a cause's hits among others.
  struct Precedence {
    std::optional<double> damage;  ///< Empty if that depends on the victim.
    Position from;
    std::uint64_t lot = 0;
  };

  void apply_round(HitCollector& collector);
  void resolve_causes(const HitCollector& collector);
  void put_in_order(std::span<PendingHit> hits, const Step& step);
  void prefetch_hit(PendingHit pending, const Step& step) const;
  std::span<const PendingHit> rays_victims_first();
  void react_to_procs(Step& step);
  void settle_victims(Step& step);

  PendingHits applying_;
  std::vector<Striker> strikers_;        ///< By cause.
  std::vector<Precedence> precedences_;  ///< By cause.
  SlotBuckets<PendingHit> by_victim_;
  std::vector<PendingHit> in_order_;
  SimdBuffer<RankedHit> ranked_;
  SimdBuffer<Proc> procs_;
  std::vector<std::pair<std::uint32_t, Slot>> unsettled_;  ///< Victims, after their first causes.
};

}  // namespace riposte
