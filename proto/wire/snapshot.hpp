// The difference between two views, as a message. A view is a list of entities in order of id.
#pragma once

#include <span>
#include <vector>

#include "riposte/v1/snapshot.pb.h"
#include "riposte/world.hpp"

namespace riposte::wire {

/// Leaves the baseline's tick and the entities' names to the caller.
void encode_changes(std::span<const EntityView> baseline, std::span<const EntityView> view,
                    v1::Snapshot& out);

/// Fails if the snapshot does not fit the baseline.
[[nodiscard]] bool apply_changes(std::span<const EntityView> baseline, const v1::Snapshot& snapshot,
                                 std::vector<EntityView>& view);

}  // namespace riposte::wire
