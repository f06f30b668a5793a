// Moves a question's area past a body that is moving too, and finds when they first touch.
#pragma once

#include "geometry/body.hpp"
#include "geometry/placed_area.hpp"
#include "referee/track.hpp"

namespace riposte::referee {

/// The area and the body at one time.
struct Encounter {
  Area area;
  Seen seen;
  Time time{};
};

/// Calls `visit(name, body)` for each of its parts in the world, or else for the whole.
void for_each_part(const Seen& seen, const auto& visit) {
  if (seen.parts.empty()) visit(std::string(), seen.body);
  for (const BodyPart& part : seen.parts)
    visit(part.name, carried(part.body, {seen.body.at, seen.body.yaw}));
}

class SweptArea {
 public:
  /// Both are in the world's frame. Borrows the area.
  SweptArea(const Area& area, const AreaSweep& sweep, Time start);

  /// A circle that holds all that it covers.
  [[nodiscard]] Area bounds() const;
  /// When they first come within the tolerance, or else about when they are nearest. Each test of
  /// one part takes one from `tests_left`. Empty if those run out.
  [[nodiscard]] std::optional<Encounter> meet(const Track& track, const Seen& first,
                                              Length tolerance, std::int64_t& tests_left) const;

 private:
  [[nodiscard]] Area area_at(double share) const;
  /// No less than how far any point of the body would go in the whole time, at its greatest speed.
  [[nodiscard]] double travel_of(const Track& track) const;

  const Area* area_;
  AreaSweep sweep_;
  Time start_;
  double reach_ = 0;  ///< Of the area from its origin, at any pitch.
};

}  // namespace riposte::referee
