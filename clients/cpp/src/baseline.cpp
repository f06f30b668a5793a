#include "baseline.hpp"

#include <algorithm>

#include "wire/hazards.hpp"
#include "wire/snapshot.hpp"

namespace riposte::client {

bool Baseline::follow(const Baseline& baseline, const v1::Snapshot& snapshot) {
  properties = baseline.properties;
  const auto has_properties = [&](std::uint64_t id) { return properties->contains(EntityId{id}); };
  if (!snapshot.properties().empty() ||
      (properties && std::ranges::any_of(snapshot.left(), has_properties))) {
    auto changed = std::make_shared<Properties>(properties ? *properties : Properties());
    for (const std::uint64_t left : snapshot.left()) changed->erase(EntityId{left});
    for (const v1::Properties& known : snapshot.properties())
      (*changed)[EntityId{known.entity()}] = {{known.values().begin(), known.values().end()},
                                              known.stance()};
    properties = std::move(changed);
  }
  hazards = baseline.hazards;
  return wire::apply_changes(baseline.entities, snapshot, entities) &&
         wire::apply_hazards(snapshot, hazards);
}

}  // namespace riposte::client
