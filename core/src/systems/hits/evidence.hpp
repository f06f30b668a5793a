// Writes down what a strike saw, if its caster is under inquiry. None of it changes the world.
#pragma once

#include <functional>
#include <span>

#include "systems/hits/hit_collector.hpp"

namespace riposte {

/// Made just before a strike gathers its pending hits, and told of its shape just after.
class EvidenceRecorder {
 public:
  EvidenceRecorder(const StrikeContext& context, const HitCollector& collector)
      : context_(context), collector_(collector), first_(collector.hits.size()) {}

  /// The notes below are only for a recorder that is wanted.
  explicit operator bool() const {
    const Inquiry* inquiry = collector_.inquiry;
    return inquiry != nullptr && inquiry->caster == context_.source.cast.caster;
  }

  /// With no areas, it lists only the victims.
  void note(Position origin, std::vector<Area> areas) const;
  /// `part` cuts a target's path down to the time that the sweep covers.
  void note(Position origin, const Moving& swept, std::vector<Area> areas,
            const std::function<Path(const Path&)>& part) const;

 private:
  struct Measured {
    Body body;
    double margin = 0;
    std::optional<bool> shielded;  ///< If that is not simply from the origin.
  };
  using MeasureHurtbox = std::function<Measured(ColliderHandle)>;

  void note(Position origin, std::vector<Area> areas, const MeasureHurtbox& measure) const;
  [[nodiscard]] const PendingHit* hit_on(Slot slot) const;
  [[nodiscard]] std::optional<Nearby> examine(const Entity& entity, Position origin,
                                              const MeasureHurtbox& measure) const;

  const StrikeContext& context_;
  const HitCollector& collector_;
  std::size_t first_;  ///< Of its pending hits.
};

/// The same footprint and heights.
Area area_of(const Body& body);
Area area_at(Area area, Pose pose);

/// Mends the evidence of strikes that have since lost hits to the round's budget.
void pass_over_cut_hits(std::span<Evidence> evidence, const PendingHits& hits, const Step& step);

/// For those of this tick's casts that started at a unit or a point, or were refused for their aim.
void note_aims(std::span<const Cast* const> casts, const HitCollector& collector);

}  // namespace riposte
