// Writes down what a strike saw, if its caster is under inquiry. None of it changes the world.
#pragma once

#include <functional>
#include <span>

#include "combat/gathering.hpp"

namespace riposte {

/// Made just before a strike gathers its blows, and told of its shape just after.
class Clerk {
 public:
  Clerk(const Striking& striking, const Gathering& gathering)
      : striking_(striking), gathering_(gathering), first_(gathering.memory.blows.size()) {}

  /// The notes below are only for a clerk that is wanted.
  explicit operator bool() const {
    const Inquiry* inquiry = gathering_.inquiry;
    return inquiry != nullptr && inquiry->caster == striking_.source.cast.caster;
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
  };
  using Measure = std::function<Measured(Handle)>;

  void note(Position origin, std::vector<Area> areas, const Measure& measure) const;
  [[nodiscard]] const Blow* blow_on(Slot slot) const;
  [[nodiscard]] std::optional<Nearby> examine(const Entity& entity, Position origin,
                                              const Measure& measure) const;

  const Striking& striking_;
  const Gathering& gathering_;
  std::size_t first_;  ///< Of its blows.
};

/// The same footprint and heights.
Area area_of(const Body& body);
Area area_at(Area area, Pose pose);

/// For those of this tick's casts that started at a unit or a point, or were refused for their aim.
void note_aims(std::span<const Cast> casts, const Gathering& gathering);

}  // namespace riposte
