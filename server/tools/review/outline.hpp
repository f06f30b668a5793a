// The outlines of areas and bodies from above, in metres.
#pragma once

#include <vector>

#include "riposte/geometry.hpp"

namespace riposte::review {

/// In a side view, `x` runs along the section and `z` is the height.
struct Spot {
  double x = 0;
  double z = 0;
};
using Ring = std::vector<Spot>;

/// The box round some spots. It starts empty.
struct Extent {
  Spot least{1e9, 1e9};
  Spot most{-1e9, -1e9};

  void hold(const Ring& ring);
  [[nodiscard]] bool overlaps(const Ring& ring) const;
};

Spot spot_of(Position at);
double radians(Angle angle);

/// All within a radius of a line.
Ring stadium(Spot from, Spot to, double radius);

/// The first ring is the outer one.
std::vector<Ring> outline_of(const Area& area);
std::vector<Ring> outline_of(const Body& body);

}  // namespace riposte::review
