// Projectiles and waiting areas, to and from their messages.
#pragma once

#include <vector>

#include "riposte/v1/snapshot.pb.h"
#include "riposte/views.hpp"

namespace riposte::wire {

void encode(const HazardView& hazard, v1::Hazard& out);

/// Keeps them in order of id. Fails if the snapshot does not fit them.
[[nodiscard]] bool apply_hazards(const v1::Snapshot& snapshot, std::vector<HazardView>& hazards);

}  // namespace riposte::wire
