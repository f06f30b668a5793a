// Draws a cast from above, and from the side if height decided, as an SVG with no scripts and
// nothing to load.
#pragma once

#include "tools/review/explanation.hpp"

namespace riposte::review {

std::string drawing_of(const Explanation& found);

}  // namespace riposte::review
