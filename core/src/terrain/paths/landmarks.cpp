#include "terrain/paths/landmarks.hpp"

#include <queue>

#include "terrain/paths/corner_graph.hpp"

namespace riposte {
namespace {

constexpr float unreached = std::numeric_limits<float>::infinity();

/// By Dijkstra's algorithm, taking every link both ways. It goes only where `distances` is
/// unreached, and says how many corners that was.
std::size_t spread_from(std::uint32_t first, const CornerGraph& graph,
                        std::vector<float>& distances) {
  using Reach = std::pair<float, std::uint32_t>;
  std::priority_queue<Reach, std::vector<Reach>, std::greater<>> open;
  const auto reach = [&](std::uint32_t corner, float distance) {
    if (distance < distances[corner]) open.emplace(distances[corner] = distance, corner);
  };
  std::size_t count = 0;
  for (reach(first, 0); !open.empty();) {
    const auto [distance, corner] = open.top();
    open.pop();
    if (distance > distances[corner]) continue;
    ++count;
    for (const CornerGraph::Line& line : graph.lines_from(corner))
      reach(line.to, distance + line.cost);
    if (const auto link = graph.link_at(corner)) reach(link->line.to, distance + link->line.cost);
  }
  return count;
}

/// A corner of the largest part of the graph that hangs together.
std::uint32_t corner_of_largest_part(const CornerGraph& graph) {
  std::vector<float> distances(graph.corners().size(), unreached);
  std::pair<std::size_t, std::uint32_t> largest;
  for (std::uint32_t corner = 0; corner < distances.size(); ++corner) {
    if (distances[corner] == unreached)
      largest = std::max(largest, {spread_from(corner, graph, distances), corner});
  }
  return largest.second;
}

}  // namespace

// Each landmark is the corner that is furthest from those before it.
std::vector<LandmarkDistances> measure_landmarks(const CornerGraph& graph) {
  std::vector<LandmarkDistances> all(graph.corners().size());
  if (all.empty()) return all;
  std::vector<float> nearest(all.size(), unreached);
  spread_from(corner_of_largest_part(graph), graph, nearest);
  std::ranges::replace(nearest, unreached, -1.0F);
  for (std::size_t landmark = 0; landmark < landmark_count; ++landmark) {
    std::vector<float> distances(all.size(), unreached);
    spread_from(static_cast<std::uint32_t>(std::ranges::max_element(nearest) - nearest.begin()),
                graph, distances);
    for (std::size_t corner = 0; corner < all.size(); ++corner) {
      const float distance = distances[corner];
      all[corner].at(landmark) =
          distance == unreached ? std::numeric_limits<float>::quiet_NaN() : distance;
      if (distance != unreached)
        nearest[corner] = landmark == 0 ? distance : std::min(nearest[corner], distance);
    }
  }
  return all;
}

}  // namespace riposte
