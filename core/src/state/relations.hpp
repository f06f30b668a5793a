// Groups, and the relations that override what teams make of two entities.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/commands.hpp"

namespace riposte {

/// One between two entities is held by both.
struct OwnRelation {
  RelationSide other;
  Stance stance{};

  bool operator==(const OwnRelation&) const = default;
};

struct Affiliation {
  std::vector<std::string> groups;  ///< In order of name.
  std::vector<OwnRelation> relations;

  bool operator==(const Affiliation&) const = default;
};

/// Between two groups or teams. The first name is not after the second.
struct GroupRelation {
  std::string first;
  std::string second;
  Stance stance{};

  [[nodiscard]] std::pair<std::string_view, std::string_view> key() const {
    return {first, second};
  }
};

/// An entity, as relations know it.
struct Affiliate {
  EntityId id{};
  std::string_view team;  ///< Empty if it has none.
  const Affiliation& affiliation;
};

/// Empty if no relation covers the two. `between_groups` is in order of key.
std::optional<Stance> relation_between(const Affiliate& a, const Affiliate& b,
                                       const std::vector<GroupRelation>& between_groups);

}  // namespace riposte
