#include "tools/map/box_tree.hpp"

#include <algorithm>

#include <boost/geometry/algorithms/disjoint.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

namespace riposte::maps {
namespace {

namespace bg = boost::geometry;
using TreeBox = bg::model::box<bg::model::point<double, 3, bg::cs::cartesian>>;
using TreeEntry = std::pair<TreeBox, std::uint32_t>;

constexpr std::size_t most_tree_answers = 200'000'000;

TreeBox tree_box(const Extent3& box) {
  return {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
}

}  // namespace

struct BoxTree::PackedTree {
  bg::index::rtree<TreeEntry, bg::index::linear<8>> entries;
};

BoxTree::BoxTree(std::span<const Extent3> boxes) {
  std::vector<TreeEntry> entries;
  entries.reserve(boxes.size());
  for (const Extent3& box : boxes)
    entries.emplace_back(tree_box(box), static_cast<std::uint32_t>(entries.size()));
  tree_ = std::make_unique<PackedTree>(PackedTree{{entries.begin(), entries.end()}});
}

BoxTree::~BoxTree() = default;

std::vector<std::uint32_t> BoxTree::touching(const Extent3& box) const {
  std::vector<std::uint32_t> found;
  tree_->entries.query(bg::index::intersects(tree_box(box)),
                       boost::make_function_output_iterator(
                           [&](const TreeEntry& entry) { found.push_back(entry.second); }));
  answers_ += found.size();
  if (answers_ > most_tree_answers) throw ImportError("has too many faces that overlap");
  std::ranges::sort(found);
  return found;
}

}  // namespace riposte::maps
