// A map's floors as a mesh: which joins which, and what can be walked or seen in a straight line.
#pragma once

#include <set>
#include <utility>

#include "terrain/floor_index.hpp"

namespace riposte {

/// Above 0 if a point is on the inner side of an edge from `a` to `b`. Exact.
inline std::int64_t side_of(Position a, Position b, Position point) {
  const auto less = [](Length first, Length second) {
    return std::int64_t{first.count} - second.count;
  };
  return (less(b.x, a.x) * less(point.z, a.z)) - (less(b.z, a.z) * less(point.x, a.x));
}

/// What a walker needs of a mesh.
struct Clearance {
  Length radius;    ///< From every border.
  Length headroom;  ///< A floor with less is not part of its mesh.

  auto operator<=>(const Clearance&) const = default;
};

/// Marks some of many things, and forgets them all in no time.
class Marks {
 public:
  void reset(std::size_t count) {
    if (stamps_.size() < count) stamps_.resize(count);
    if (++stamp_ != 0) return;
    std::ranges::fill(stamps_, 0);
    stamp_ = 1;
  }
  /// Says whether it was unmarked.
  bool add(std::size_t thing) { return std::exchange(stamps_[thing], stamp_) != stamp_; }
  [[nodiscard]] bool has(std::size_t thing) const { return stamps_[thing] == stamp_; }

 private:
  std::vector<std::uint32_t> stamps_;
  std::uint32_t stamp_ = 0;
};

/// What an eye sees of one floor: from the line through `right` round to the line through `left`.
struct ViewWedge {
  std::uint32_t floor = 0;
  Position right;
  Position left;
  bool all_round = false;  ///< The eye is on the floor.

  [[nodiscard]] bool holds(Position eye, Position point) const {
    return all_round || (side_of(eye, right, point) >= 0 && side_of(eye, left, point) <= 0);
  }
};

class NavMesh {
 public:
  static constexpr std::uint32_t no_floor = UINT32_MAX;

  /// From one corner of a floor to its next.
  struct FloorEdge {
    Position from;
    Position to;
    std::uint32_t beyond = no_floor;
    Length headroom;  ///< Beyond it. Below 0 at a border.

    [[nodiscard]] bool stops(Clearance needed) const { return headroom < needed.headroom; }
  };

  /// Borrows the floors.
  NavMesh(const MapData& data, const FloorIndex& floors);

  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(starts_.size() - 1);
  }
  [[nodiscard]] std::span<const FloorEdge> edges_of(std::uint32_t floor) const {
    return {edges_.data() + starts_[floor], edges_.data() + starts_[floor + 1]};
  }
  [[nodiscard]] bool admits(std::uint32_t floor, Clearance needed) const {
    return headrooms_[floor] >= needed.headroom;
  }
  /// The least headroom that shuts out the same floors as that one.
  [[nodiscard]] Length headroom_class(Length headroom) const;
  /// For each floor, a number that it shares with those that it joins, directly or by those pairs.
  [[nodiscard]] std::vector<std::uint32_t> islands(
      Clearance needed, std::span<const std::array<std::uint32_t, 2>> joined) const;

  /// On the floor that is nearest in height, if that is within `reach` and admits the walker.
  [[nodiscard]] std::optional<FloorPoint> locate(Position at, double reach, Clearance needed,
                                                 FloorHint* hint = nullptr) const;
  /// What `locate` and `is_clear` will read first.
  template <LookupStage stage>
  void prefetch_near(FloorHint hint) const {
    if constexpr (stage == LookupStage::cell) {
      floors_->prefetch_hinted(hint);
    } else if (const auto floor = floors_->floor_of(hint); floor && stage == LookupStage::entries) {
      prefetch_line(&starts_[*floor]);
      prefetch_line(&headrooms_[*floor]);
    } else if (floor) {
      prefetch(edges_of(*floor).data(), edges_of(*floor).size());
    }
  }
  /// Whether the line stays on the mesh and clear of its borders. `work` counts the floors tried.
  [[nodiscard]] bool is_clear(FloorPoint from, FloorPoint to, Clearance needed,
                              std::int64_t& work) const;
  /// The shortest move that takes a point clear of its nearest border, if it is not clear.
  [[nodiscard]] std::optional<Vec> way_out(FloorPoint point, Clearance needed) const;

  /// Calls `visit(wedge)` for each floor that the eye is on.
  void for_each_own_wedge(FloorPoint eye, Clearance needed, const auto& visit) const {
    for (const std::uint32_t floor : floors_touching(eye, needed))
      visit(ViewWedge{.floor = floor, .all_round = true});
  }
  /// Calls `visit(wedge, edge)` for what the eye sees of the next floors, through each edge.
  void for_each_wedge_beyond(const ViewWedge& wedge, Position eye, Clearance needed,
                             const auto& visit) const {
    for (const FloorEdge& edge : edges_of(wedge.floor)) {
      if (edge.stops(needed) || side_of(eye, edge.from, edge.to) <= 0) continue;
      const Position right =
          wedge.all_round || side_of(eye, wedge.right, edge.from) > 0 ? edge.from : wedge.right;
      const Position left =
          wedge.all_round || side_of(eye, wedge.left, edge.to) < 0 ? edge.to : wedge.left;
      if (side_of(eye, right, left) > 0) visit(ViewWedge{edge.beyond, right, left}, edge);
    }
  }

 private:
  /// More than one, for a point on an edge or a corner.
  [[nodiscard]] std::span<const std::uint32_t> floors_touching(FloorPoint point,
                                                               Clearance needed) const;
  /// Spreads from a floor over each edge that `crosses` holds for, and lists the floors reached.
  std::span<const std::uint32_t> spread(std::uint32_t first, Clearance needed,
                                        const auto& crosses) const;

  const FloorIndex* floors_;
  std::vector<std::uint32_t> starts_;  ///< Each floor's first edge, then the end.
  std::vector<FloorEdge> edges_;
  std::vector<Length> headrooms_;  ///< By floor.
  std::set<Length> distinct_headrooms_;
};

}  // namespace riposte
