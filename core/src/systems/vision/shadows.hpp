// Lets a search of a tree pass over a crowd behind a wall, without trying each of its members.
#pragma once

#include "broadphase/point_tree.hpp"
#include "terrain/terrain.hpp"

namespace riposte {

class Shadows {
 public:
  /// As seen from that place. Null for the terrain turns them off.
  Shadows(const Terrain* terrain, Position from) : terrain_(terrain), from_(from) {}

  /// A point was tried in vain. Until a few have been, looking for shadows is not worth its cost.
  void note_failure() { ++failures_; }
  [[nodiscard]] bool cover(const Region& region) const {
    return failures_ >= 4 && terrain_ != nullptr && terrain_->hides(from_, region.low, region.high);
  }

 private:
  const Terrain* terrain_;
  Position from_;
  int failures_ = 0;
};

}  // namespace riposte
