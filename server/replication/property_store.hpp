// The properties that a backend has given to entities, and who may see each.
#pragma once

#include <unordered_map>

#include "journal/room_metadata.hpp"
#include "riposte/v1/snapshot.pb.h"

namespace riposte {

class PropertyStore {
 public:
  [[nodiscard]] bool empty() const { return by_entity_.empty(); }
  /// Fails if the entity has too many already.
  bool set(const journal::PropertySet& change);
  void forget(EntityId entity) { by_entity_.erase(entity); }

  [[nodiscard]] journal::Properties all_of(EntityId entity) const;
  /// Changes with the properties that have that visibility or a wider one. 0 if none ever has.
  [[nodiscard]] std::uint64_t version(EntityId entity, journal::Visibility visibility) const;
  void encode(EntityId entity, journal::Visibility visibility, v1::Properties& out) const;

 private:
  struct EntityProperties {
    journal::Properties properties;
    /// By visibility, so that a change does not show to those who may not see it.
    std::array<std::uint64_t, journal::visibility_names.size()> versions{};
  };

  std::unordered_map<EntityId, EntityProperties> by_entity_;
  std::uint64_t last_version_ = 0;
};

}  // namespace riposte
