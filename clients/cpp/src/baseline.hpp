// What a client knows after one update, on which later snapshots can build.
#pragma once

#include <map>
#include <memory>

#include "riposte/v1/snapshot.pb.h"
#include "riposte/views.hpp"

namespace riposte::client {

struct Baseline {
  struct EntityFacts {
    std::map<std::string, std::string, std::less<>> values;
    v1::Stance stance{};
  };
  using Properties = std::map<EntityId, EntityFacts>;

  /// Becomes the baseline with the snapshot's changes. Fails if they do not fit it.
  [[nodiscard]] bool follow(const Baseline& baseline, const v1::Snapshot& snapshot);

  std::uint64_t serial = 0;
  std::vector<EntityView> entities;
  std::vector<HazardView> hazards;
  std::shared_ptr<const Properties> properties;  ///< Shared until they change. Null for none.
};

}  // namespace riposte::client
