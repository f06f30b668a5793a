// Says what a violation was: what was done, what was allowed, and what the link was doing.
#pragma once

#include "tools/review/sheet.hpp"
#include "tools/review/violation_scene.hpp"

namespace riposte::review {

Sheet sheet_of(const ViolationScene& scene);

}  // namespace riposte::review
