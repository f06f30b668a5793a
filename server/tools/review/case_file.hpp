// A case as one HTML file that loads nothing, and holds the pieces of journal that prove it.
#pragma once

#include "tools/review/case.hpp"

namespace riposte::review {

std::string html_of(const Case& found);

}  // namespace riposte::review
