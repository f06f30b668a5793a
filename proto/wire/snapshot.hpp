// Applies a snapshot to a view. A view is a list of entities in order of id.
#pragma once

#include <span>
#include <vector>

#include "riposte/prediction.hpp"
#include "riposte/v1/snapshot.pb.h"
#include "riposte/views.hpp"

namespace riposte::wire {

void encode(EntityId id, const Condition& condition, v1::Condition& out);

/// Fails if the snapshot does not fit the baseline.
[[nodiscard]] bool apply_changes(std::span<const EntityView> baseline, const v1::Snapshot& snapshot,
                                 std::vector<EntityView>& view);

}  // namespace riposte::wire
