// The walls as they stood at an earlier time, for a shot that is rewound to then.
#pragma once

#include <map>

#include "terrain/terrain.hpp"

namespace riposte {

struct WallChange {
  std::int64_t time = 0;  ///< The first at which it held, on its owner's clock.
  Wall before;            ///< It has no points if the wall was new.

  bool operator==(const WallChange&) const = default;
};

/// The wall of that name, or else one with only the name.
Wall wall_named(const std::string& name, std::span<const Wall> walls);

/// Makes each past terrain when it is first asked for.
class PastTerrains {
 public:
  /// The changes are in order of time. What it gives lasts until the next `forget`.
  const Terrain& at(std::int64_t time, const Terrain& present, std::span<const WallChange> changes);
  /// It must be called after each change.
  void forget() { made_.clear(); }
  [[nodiscard]] std::size_t size() const { return made_.size(); }

 private:
  std::map<std::size_t, Terrain> made_;  ///< By how many changes are undone.
};

}  // namespace riposte
