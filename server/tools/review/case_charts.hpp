// Draws a case's score over time, and its figures beside everyone else's.
#pragma once

#include "tools/review/case.hpp"

namespace riposte::review {

/// An SVG with no scripts and nothing to load.
std::string charts_of(const Case& found);

}  // namespace riposte::review
