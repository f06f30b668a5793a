// The corners of a mesh for one size of walker, and the straight lines between them along which a
// shortest path can run. It knows nothing of walls, so it never changes.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "riposte/game.hpp"
#include "terrain/paths/corner.hpp"
#include "terrain/paths/landmarks.hpp"
#include "terrain/paths/nav_mesh.hpp"

namespace riposte {

/// How far a link's end can be above or below its floor.
inline constexpr double link_reach = 2000;

class CornerGraph {
 public:
  struct Line {
    std::uint32_t to = 0;
    float cost = 0;
    float lean = 0;  ///< Its direction's share along its corner's `outward`.
    GroundPoint end;
  };

  struct LinkEnd {
    Line line;  ///< To its other end.
    bool starts_here = false;
  };

  /// Whether the walker fits through the way off one of the map's ledges.
  using FitsLedge = std::function<bool(Position from, Position to)>;

  /// Borrows the mesh. The links are the game's, which come beside the map's own.
  CornerGraph(const NavMesh& mesh, const MapData& data, Clearance needed,
              std::span<const Link> links, const FitsLedge& fits);

  [[nodiscard]] Clearance needed() const { return needed_; }
  [[nodiscard]] std::span<const PathCorner> corners() const { return corners_; }
  [[nodiscard]] std::span<const Line> lines_from(std::uint32_t corner) const {
    return lines_between(2 * std::size_t{corner}, 2);
  }
  /// Those that go round the obstacle one way, in order of lean.
  [[nodiscard]] std::span<const Line> lines_from(std::uint32_t corner, bool clockwise) const {
    return lines_between((2 * std::size_t{corner}) + (clockwise ? 1 : 0), 1);
  }
  [[nodiscard]] const LandmarkDistances& landmarks_of(std::uint32_t corner) const {
    return landmarks_[corner];
  }
  [[nodiscard]] std::optional<LinkEnd> link_at(std::uint32_t corner) const;
  /// A path can lead only to floors of the same number.
  [[nodiscard]] std::uint32_t island_of(std::uint32_t floor) const { return islands_[floor]; }

  /// Calls `visit(corner)` for each on the wedge's floor that is within it.
  void for_each_in(const ViewWedge& wedge, Position eye, const auto& visit) const {
    for (std::uint32_t i = floor_starts_[wedge.floor]; i < floor_starts_[wedge.floor + 1]; ++i) {
      if (wedge.holds(eye, corners_[i].point.at)) visit(i);
    }
  }

  /// Calls `visit(corner)` for at least each that a walker at the eye could go straight to. Gives
  /// the work that it took.
  [[nodiscard]] std::int64_t for_each_in_sight(FloorPoint eye, const auto& visit) const {
    static thread_local std::vector<ViewWedge> wedges;
    wedges.clear();
    const auto add = [](const ViewWedge& wedge, const auto&... /*edge*/) {
      wedges.push_back(wedge);
    };
    mesh_->for_each_own_wedge(eye, needed_, add);
    std::int64_t work = 0;
    // Only floors that are stacked by the hundred need more.
    for (; !wedges.empty() && work < 256 * std::int64_t{mesh_->size()}; ++work) {
      const ViewWedge wedge = wedges.back();
      wedges.pop_back();
      for_each_in(wedge, eye.at, visit);
      mesh_->for_each_wedge_beyond(wedge, eye.at, needed_, add);
    }
    return work;
  }

 private:
  /// A corner, and the number of the link that starts or ends there.
  struct Draft {
    PathCorner corner;
    std::size_t link_end = SIZE_MAX;
    std::size_t place = 0;  ///< Among the drafts, for ties.
  };

  void add_corners_after(std::uint32_t floor, std::size_t edge, Length step,
                         std::vector<Draft>& drafts) const;
  void add_link(Position from, Position to, std::vector<Draft>& drafts,
                const FitsLedge& fits = {}) const;
  void file(std::vector<Draft> drafts);
  void add_lines();
  [[nodiscard]] Line line_between(std::uint32_t from, std::uint32_t to) const;
  [[nodiscard]] std::span<const Line> lines_between(std::size_t first, std::size_t lists) const {
    return {lines_.data() + line_starts_[first], lines_.data() + line_starts_[first + lists]};
  }

  const NavMesh* mesh_;
  Clearance needed_;
  std::vector<PathCorner> corners_;  ///< In order of floor.
  std::vector<std::uint32_t> floor_starts_;
  std::vector<Line> lines_;
  std::vector<std::uint32_t> line_starts_;           ///< Two for each corner, then the end.
  std::vector<std::array<std::uint32_t, 2>> links_;  ///< From one corner to another.
  std::vector<std::uint32_t> link_numbers_;          ///< For each corner that is an end of one.
  std::vector<LandmarkDistances> landmarks_;
  std::vector<std::uint32_t> islands_;
};

/// Moves a point the least way that takes it clear of the mesh's borders and of `way_off_walls`.
/// Empty if it finds no room nearby.
std::optional<FloorPoint> push_clear(
    const NavMesh* mesh, FloorPoint point, Clearance needed,
    const std::function<std::optional<Vec>(Position)>& way_off_walls);

/// The graphs of one map, which its rooms share. Each is made when it is first asked for.
class CornerGraphs {
 public:
  const CornerGraph& find(const NavMesh& mesh, const MapData& data, Clearance needed,
                          std::span<const Link> links, const CornerGraph::FitsLedge& fits);

 private:
  struct Made {
    std::vector<Link> links;
    std::unique_ptr<const CornerGraph> graph;
  };

  std::mutex mutex_;
  std::vector<Made> made_;
};

}  // namespace riposte
