#include "terrain/paths/corner_graph.hpp"

#include <numeric>

namespace riposte {
namespace {

Vec inward_of(const NavMesh::FloorEdge& edge) {
  const Vec along = offset(edge.from, edge.to);
  return Vec{-along.z, along.x} * (1 / length(along));
}

}  // namespace

CornerGraph::CornerGraph(const NavMesh& mesh, const MapData& data, Clearance needed,
                         std::span<const Link> links, const FitsLedge& fits)
    : mesh_(&mesh), needed_(needed) {
  std::vector<Draft> drafts;
  for (const auto [from, to] : data.links)
    add_link(data.points[from], data.points[to], drafts, fits);
  for (const Link& link : links) {
    add_link(link.from, link.to, drafts);
    if (link.both_ways) add_link(link.to, link.from, drafts);
  }
  for (std::uint32_t floor = 0; floor < mesh.size(); ++floor) {
    for (std::size_t edge = 0; edge < mesh.edges_of(floor).size(); ++edge) {
      if (mesh.admits(floor, needed) && mesh.edges_of(floor)[edge].stops(needed))
        add_corners_after(floor, edge, data.step, drafts);
    }
  }
  file(std::move(drafts));
  add_lines();
  std::vector<std::array<std::uint32_t, 2>> joined;
  joined.reserve(links_.size());
  for (const auto [from, to] : links_)
    joined.push_back({corners_[from].point.floor, corners_[to].point.floor});
  islands_ = mesh.islands(needed, joined);
  landmarks_ = measure_landmarks(*this);
}

void CornerGraph::add_corners_after(std::uint32_t floor, std::size_t edge, Length step,
                                    std::vector<Draft>& drafts) const {
  const NavMesh::FloorEdge& border = mesh_->edges_of(floor)[edge];
  // It goes round the border's end from floor to floor, until it meets the next border.
  const NavMesh::FloorEdge* next =
      &mesh_->edges_of(floor)[(edge + 1) % mesh_->edges_of(floor).size()];
  for (std::uint32_t hops = 0; !next->stops(needed_); ++hops) {
    const auto edges = mesh_->edges_of(next->beyond);
    const auto found = std::ranges::find(edges, border.to, &NavMesh::FloorEdge::from);
    if (found == edges.end() || hops > max_floor_corners) return;
    next = &*found;
  }
  const std::int64_t turn = side_of(border.from, border.to, next->to);
  if (turn > 0 || (turn == 0 && dot(inward_of(border), inward_of(*next)) > 0)) return;
  for_each_corner_round(inward_of(border), inward_of(*next), real(needed_.radius),
                        [&](Vec way, Vec outward, double spread) {
                          const Position at = shifted(border.to, way);
                          const auto point =
                              in_world(at)
                                  ? mesh_->locate(at, (2 * real(step)) + (2 * length(way)), needed_)
                                  : std::nullopt;
                          if (point && !mesh_->way_out(*point, needed_))
                            drafts.push_back({{*point, outward, spread}});
                        });
}

void CornerGraph::add_link(Position from, Position to, std::vector<Draft>& drafts,
                           const FitsLedge& fits) const {
  const auto end_at = [&](Position at) {
    const auto point = mesh_->locate(at, link_reach, needed_);
    return point ? push_clear(mesh_, *point, needed_, {}) : std::nullopt;
  };
  const auto start = end_at(from);
  const auto end = end_at(to);
  if (!start || !end || (fits && !fits(start->at, end->at))) return;
  for (const FloorPoint point : {*start, *end}) drafts.push_back({{point}, drafts.size()});
}

void CornerGraph::file(std::vector<Draft> drafts) {
  for (std::size_t place = 0; Draft & draft : drafts) draft.place = place++;
  std::ranges::sort(drafts, {}, [](const Draft& draft) {
    return std::pair(draft.corner.point.floor, draft.place);
  });
  floor_starts_.assign(mesh_->size() + 1, 0);
  for (const auto& [corner, link_end, place] : drafts) {
    if (link_end != SIZE_MAX) {
      links_.resize(std::max(links_.size(), (link_end / 2) + 1));
      links_[link_end / 2].at(link_end % 2) = static_cast<std::uint32_t>(corners_.size());
    }
    link_numbers_.push_back(link_end != SIZE_MAX ? static_cast<std::uint32_t>(link_end / 2)
                                                 : UINT32_MAX);
    ++floor_starts_[corner.point.floor + 1];
    corners_.push_back(corner);
  }
  std::inclusive_scan(floor_starts_.begin(), floor_starts_.end(), floor_starts_.begin());
}

CornerGraph::Line CornerGraph::line_between(std::uint32_t from, std::uint32_t to) const {
  const Position end = corners_[to].point.at;
  const Vec way = offset(corners_[from].point.at, end);
  const double span = length(way);
  return {to,
          static_cast<float>(span),
          static_cast<float>(dot(way, corners_[from].outward) / std::max(span, 1.0)),
          {end.x, end.z}};
}

void CornerGraph::add_lines() {
  std::vector<std::vector<Line>> lines(2 * corners_.size());
  const auto add = [&](std::uint32_t from, std::uint32_t to) {
    const bool clockwise =
        corners_[from].is_clockwise(offset(corners_[from].point.at, corners_[to].point.at));
    lines[(2 * std::size_t{from}) + (clockwise ? 1 : 0)].push_back(line_between(from, to));
  };
  Marks seen;
  std::int64_t work = 0;
  for (std::uint32_t i = 0; i < corners_.size(); ++i) {
    const PathCorner& from = corners_[i];
    seen.reset(corners_.size());
    std::ignore = for_each_in_sight(from.point, [&](std::uint32_t j) {
      if (j <= i || !seen.add(j)) return;
      const PathCorner& to = corners_[j];
      const Vec way = offset(from.point.at, to.point.at);
      const double span = length(way);
      if (!from.is_tangent(way, span) || !to.is_tangent(way, span) ||
          !mesh_->is_clear(from.point, to.point, needed_, work))
        return;
      add(i, j);
      add(j, i);
    });
  }
  line_starts_.assign(1, 0);
  for (std::vector<Line>& own : lines) {
    std::ranges::sort(own, {}, [](const Line& line) { return std::pair(line.lean, line.to); });
    lines_.insert(lines_.end(), own.begin(), own.end());
    line_starts_.push_back(static_cast<std::uint32_t>(lines_.size()));
  }
}

std::optional<CornerGraph::LinkEnd> CornerGraph::link_at(std::uint32_t corner) const {
  if (link_numbers_[corner] == UINT32_MAX) return std::nullopt;
  const auto [from, to] = links_[link_numbers_[corner]];
  Line line = line_between(corner, corner == from ? to : from);
  line.cost = static_cast<float>(distance3(corners_[from].point.at, corners_[to].point.at));
  return LinkEnd{line, corner == from};
}

std::optional<FloorPoint> push_clear(
    const NavMesh* mesh, FloorPoint point, Clearance needed,
    const std::function<std::optional<Vec>(Position)>& way_off_walls) {
  constexpr int most_pushes = 24;
  for (int push = 0; push < most_pushes; ++push) {
    auto way = way_off_walls ? way_off_walls(point.at) : std::nullopt;
    if (!way && mesh != nullptr) way = mesh->way_out(point, needed);
    if (!way) return point;
    // Each push overshoots more, since in a narrow wedge they would get ever smaller.
    const double span = length(*way) + corner_margin + (push * push / 2.0);
    const Position at = shifted(point.at, *way * (span / length(*way)));
    const auto next = mesh != nullptr ? mesh->locate(at, link_reach + span, needed)
                                      : std::optional(FloorPoint{at});
    if (!next || !in_world(at)) break;
    point = *next;
  }
  return std::nullopt;
}

const CornerGraph& CornerGraphs::find(const NavMesh& mesh, const MapData& data, Clearance needed,
                                      std::span<const Link> links,
                                      const CornerGraph::FitsLedge& fits) {
  const std::scoped_lock lock(mutex_);
  for (const Made& made : made_) {
    if (made.graph->needed() == needed && std::ranges::equal(made.links, links)) return *made.graph;
  }
  made_.push_back({{links.begin(), links.end()},
                   std::make_unique<const CornerGraph>(mesh, data, needed, links, fits)});
  return *made_.back().graph;
}

}  // namespace riposte
