// What the phases that find hits share.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "riposte/evidence.hpp"
#include "systems/hits/hit_budget.hpp"
#include "systems/hits/victim_search.hpp"

namespace riposte {

/// A hurtbox that a strike could hit.
struct Candidate {
  Slot slot = 0;
  std::uint32_t hurtbox = 0;
  double distance = 0;  ///< Or anything else by which the nearest comes first.
  bool held = false;    ///< A sweep ended still touching it.
};

/// What a search of an area must tell of its candidates. Knowing less spares reading their past.
enum class Detail : bool {
  who,                 ///< Their distances may be left at 0, and they come in no set order.
  distance_and_order,  ///< They come in order of slot, but for the caster, who is last.
};

/// A cast under way, and about where it will look, for prefetching.
struct DueCast {
  Slot caster = 0;
  const Grid* grid = nullptr;  ///< Null unless it strikes in this tick.
  Bounds search;
};

struct HitCollector {
  /// Kept from one step to the next only for its capacity.
  struct Memory {
    SimdBuffer<std::uint32_t> found;
    std::vector<Candidate> candidates;
    PendingHits hits;
    std::vector<DueCast> due;
    VictimSearch search;
    HitBudget budget;
  };

  Step& step;
  Memory& memory;
  Inquiry* inquiry;  ///< Null if nobody asks for evidence.
  PendingHits& hits = memory.hits;
  std::size_t earlier_evidence = 0;   ///< What the inquiry held before this round.
  const DueCast* upcoming = nullptr;  ///< The next search prefetches the rest of its discs.

  [[nodiscard]] StrikeContext context(const Source& source, std::uint32_t index,
                                      std::int64_t lag = 0) const {
    const Entity* caster = step.entities.find(source.cast.caster);
    return {source,
            caster,
            step.game[source.cast.skill].strikes[index],
            index,
            step.numbers(source, caster),
            step.history.at(moment_before(step.now(), lag)),
            static_cast<std::int32_t>(lag)};
  }

  [[nodiscard]] RewindView present() const { return step.history.at({step.now()}); }

  /// These two start a round's budgets. The first is for the strikes that are due in this tick. The
  /// second is for that many casts that hits have started, and allows them `most` hits.
  void begin_first_round();
  void begin_round(std::size_t casts, std::size_t most);
  /// After a strike, whose hits are those from `first` on. This can move any that are pending.
  void end_strike(std::size_t first, const CastId& cast, bool chain = false) {
    const bool cut = memory.search.take_cut();
    if (cut || hits.size() - first > HitBudget::least_hits)
      memory.budget.add({cast, first, hits.size(), chain, cut}, hits, step);
  }
  void end_round();
  /// Whether a chain with that many hits must stop, as the round has run out of budget.
  bool stops_chain(std::size_t links);

  /// Its owner, if the strike can hit this hurtbox.
  [[nodiscard]] const Entity* victim(ColliderHandle handle, const StrikeContext& context) const;
  /// Where the strike sees an entity. Empty if it has been placed since.
  [[nodiscard]] std::optional<Pose> pose_of(const Entity& entity,
                                            const StrikeContext& context) const {
    // A caster sees itself in the present.
    return &entity == context.caster ? step.pose(entity) : context.then.pose_of(entity);
  }
  /// Whether a wall keeps the strike from a body.
  [[nodiscard]] bool shielded(const Body& body, Position origin,
                              const StrikeContext& context) const;
  [[nodiscard]] bool shielded(const Body& body, const PlacedArea& area,
                              const StrikeContext& context) const;

  /// Adds to the candidates, or replaces the last if that is a lesser hurtbox of the same entity.
  void consider(ColliderHandle handle, double distance, bool held = false) {
    std::vector<Candidate>& candidates = memory.candidates;
    if (!candidates.empty() && candidates.back().slot == handle.slot()) {
      merge(candidates.back(), handle, distance, held);
    } else {
      candidates.emplace_back() = {handle.slot(), handle.index(), distance, held};
    }
  }
  /// Leaves in `memory.found` the colliders that a sweep along that line may touch, in order.
  void find_along(Position from, Position to, Length range, const StrikeContext& context) {
    memory.search.find_along(from, to, range, context, step, memory.found);
  }
  /// When the body first touches one of those.
  std::optional<double> sweep(const Moving& body, const Moving& hurtbox, ColliderHandle handle,
                              const StrikeContext& context) {
    return memory.search.sweep(body, hurtbox, handle, context, step);
  }
  /// Leaves in the candidates one hurtbox for each entity that the strike hits in that area.
  void find_in(const PlacedArea& area, const StrikeContext& context, Detail detail);
  /// Orders the candidates nearest first, and keeps no more than that many.
  void keep_nearest(std::size_t most);

  HitCause& add_cause(const StrikeContext& context, HitKind kind, const Position& from);
  /// For the hit that was added last.
  void note_impact(Position impact) {
    hits.causes.back().impact = impact;
    hits.has_rays = true;
  }
  /// With a cause of its own. `distance` is what its falloff goes by.
  void add_hit(const StrikeContext& context, const Candidate& victim, HitKind kind, Position from,
               double distance, double scale = 1) {
    add_cause(context, kind, from);
    hits.add_to_last_cause({victim.slot, victim.hurtbox}, context.falloff_at(distance) * scale);
  }

 private:
  /// Leaves aside whether the collider is on, and whether its owner has died or been placed since.
  [[nodiscard]] bool is_target(const Entity& entity, std::uint32_t collider,
                               const StrikeContext& context) const;
  void merge(Candidate& known, ColliderHandle handle, double distance, bool held) const;
  void consider_body(ColliderHandle handle, const Body& body, const PlacedArea& area,
                     const StrikeContext& context);
};

}  // namespace riposte
