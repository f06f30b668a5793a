// The properties that a backend has given to entities, and who may see each.
#pragma once

#include <unordered_map>

#include "journal/register.hpp"
#include "riposte/v1/snapshot.pb.h"

namespace riposte {

class Billboard {
 public:
  [[nodiscard]] bool empty() const { return boards_.empty(); }
  /// Fails if the entity has too many already.
  bool set(const journal::PropertySet& change);
  void forget(EntityId entity) { boards_.erase(entity); }

  /// Differs whenever what that circle sees of the entity may. 0 if it has never seen anything.
  [[nodiscard]] std::uint64_t version(EntityId entity, journal::Circle circle) const;
  void encode(EntityId entity, journal::Circle circle, v1::Properties& out) const;

 private:
  struct Board {
    journal::Properties properties;
    /// By circle, so that a change does not show to those who may not see it.
    std::array<std::uint64_t, journal::circle_names.size()> versions{};
  };

  std::unordered_map<EntityId, Board> boards_;
  std::uint64_t last_version_ = 0;
};

}  // namespace riposte
