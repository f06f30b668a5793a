// Draws a case from above, and from the side if height decided, as an SVG with no scripts and
// nothing to load.
#pragma once

#include "tools/review/case.hpp"

namespace riposte::review {

std::string drawing_of(const Case& found);

}  // namespace riposte::review
