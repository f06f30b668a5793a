// Finds which of many boxes touch another. It keeps Boost's R-tree out of the other sources.
#pragma once

#include <memory>

#include "tools/map/level.hpp"

namespace riposte::maps {

class BoxTree {
 public:
  explicit BoxTree(std::span<const Extent3> boxes);
  BoxTree(const BoxTree&) = delete;
  BoxTree& operator=(const BoxTree&) = delete;
  ~BoxTree();

  /// Their places in the list, in order. It refuses the level once its answers add up to too many,
  /// which bounds the time that a pile of overlapping faces can take.
  [[nodiscard]] std::vector<std::uint32_t> touching(const Extent3& box) const;

 private:
  struct PackedTree;
  std::unique_ptr<PackedTree> tree_;
  mutable std::size_t answers_ = 0;
};

}  // namespace riposte::maps
