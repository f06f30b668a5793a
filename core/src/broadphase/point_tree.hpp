// A k-d tree over points on the ground. The grid is quicker wherever bodies have room, but a query
// of a pile reads the whole pile. A search of the tree passes over whatever cannot matter to it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "geometry/placed_area.hpp"

namespace riposte {

/// What `reach` and `groups` stand for is up to the tree's user.
struct TreePoint {
  Position at;
  std::uint32_t id = 0;
  double reach = 0;
  std::uint32_t groups = 0;
  std::uint64_t lot = 0;  ///< Of two that are equally near, the one with the lower comes first.
};

/// Sums up one point, or all that are under one node.
struct Region {
  Position low;  ///< The corners of their box.
  Position high;
  double reach = 0;          ///< The greatest.
  std::uint32_t groups = 0;  ///< Those of any.
  std::uint64_t lot = 0;     ///< The lowest.

  static Region of(const TreePoint& point) {
    return {point.at, point.at, point.reach, point.groups, point.lot};
  }
  /// Along the ground.
  [[nodiscard]] double distance_from(Position from) const {
    return length(
        offset(from, {std::clamp(from.x, low.x, high.x), {}, std::clamp(from.z, low.z, high.z)}));
  }
  /// Whether its box, grown by its reach, touches those bounds.
  [[nodiscard]] bool reaches(const Bounds& bounds) const {
    const auto [min_x, min_z, max_x, max_z] = bounds.grown(static_cast<std::int64_t>(reach));
    return low.x.count <= max_x && min_x <= high.x.count && low.z.count <= max_z &&
           min_z <= high.z.count;
  }
};

struct NearPoint {
  double distance = 0;
  std::uint64_t lot = 0;
  std::uint32_t id = 0;
  auto operator<=>(const NearPoint&) const = default;
};

class PointTree {
 public:
  /// No search may come between an `add` and the next `build`.
  void add(const TreePoint& point) { points_.push_back(point); }
  void build();
  void clear() {
    points_.clear();
    nodes_.clear();
  }

  /// In no set order.
  [[nodiscard]] std::span<const TreePoint> points() const { return points_; }

  /// Asks `wanted(region, distance)` of each node that it comes to, and then of each of its points.
  /// It calls `visit(point, distance)` for the points that are wanted, the nearer ones mostly
  /// first.
  void search(Position from, const auto& wanted, const auto& visit) const {
    if (!nodes_.empty()) descend({1, 0, points_.size()}, from, wanted, visit);
  }

  /// The `most` nearest of the points whose regions are `wanted` and whose ids are `allowed`, in no
  /// set order. Says whether there were more.
  bool find_nearest(Position from, std::size_t most, const auto& wanted, const auto& allowed,
                    std::vector<NearPoint>& nearest) const {
    nearest.clear();
    std::optional<NearPoint> first_left_out;
    const auto cut = [&] {
      const auto end = nearest.begin() + static_cast<std::ptrdiff_t>(most);
      std::nth_element(nearest.begin(), end, nearest.end());
      first_left_out = *end;
      nearest.resize(most);
    };
    search(
        from,
        [&](const Region& region, double distance) {
          return (!first_left_out || NearPoint{distance, region.lot} < *first_left_out) &&
                 wanted(region);
        },
        [&](const TreePoint& point, double distance) {
          if (!allowed(point.id)) return;
          nearest.push_back({distance, point.lot, point.id});
          if (nearest.size() > most + (most / 2)) cut();
        });
    if (nearest.size() > most) cut();
    return first_left_out.has_value();
  }

 private:
  static constexpr std::size_t leaf_size = 8;

  /// A node, and the range of its points.
  struct Branch {
    std::size_t node = 0;
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] bool is_leaf() const { return end - begin <= leaf_size; }
    [[nodiscard]] std::pair<Branch, Branch> halves() const {
      const std::size_t middle = (begin + end) / 2;
      return {{2 * node, begin, middle}, {(2 * node) + 1, middle, end}};
    }
  };

  void build(Branch branch);

  void descend(Branch branch, Position from, const auto& wanted, const auto& visit) const {
    if (!wanted(nodes_[branch.node], nodes_[branch.node].distance_from(from))) return;
    if (branch.is_leaf()) {
      for (const TreePoint& point : points().subspan(branch.begin, branch.end - branch.begin)) {
        const double distance = length(offset(from, point.at));
        if (wanted(Region::of(point), distance)) visit(point, distance);
      }
      return;
    }
    const auto rank_of = [&](Branch half) {
      return std::pair(nodes_[half.node].distance_from(from), nodes_[half.node].lot);
    };
    auto [first, second] = branch.halves();
    if (rank_of(second) < rank_of(first)) std::swap(first, second);
    descend(first, from, wanted, visit);
    descend(second, from, wanted, visit);
  }

  std::vector<TreePoint> points_;
  std::vector<Region> nodes_;  ///< The root is 1, and the halves of node n are 2n and 2n + 1.
};

}  // namespace riposte
