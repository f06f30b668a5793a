// A cast from the side: an upright section from a strike's origin, through one whose verdict height
// decided.
#pragma once

#include "tools/review/explanation.hpp"
#include "tools/review/outline.hpp"

namespace riposte::review {

/// Its spots are metres along the section, and heights.
struct SideView {
  EntityId target{};
  Finding finding{};
  Extent extent;  ///< What must be shown. The lines and walls go on well beyond it.
  /// The areas and bodies are whole outlines, as seen from the side.
  std::vector<Ring> areas;
  std::optional<Ring> caster;
  Ring seen;
  Ring now;
  /// The rest is only what the section cuts.
  std::vector<Ring> walls;
  std::vector<Ring> solids;  ///< Lines, as are the floors.
  std::vector<Ring> floors;
  std::optional<Ring> sight;  ///< The line on which cover was tested, unless that is the area.
  std::optional<Spot> impact;
};

/// Of the subject's victim, or else of the first whose verdict height decided. Empty if there is
/// none.
std::optional<SideView> side_view_of(const Explanation& found);

}  // namespace riposte::review
