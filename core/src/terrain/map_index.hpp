// A map made ready for queries.
#pragma once

#include "terrain/distance_field.hpp"
#include "terrain/paths/corner_graph.hpp"
#include "terrain/solid_index.hpp"

namespace riposte {

/// One of a map's edges, with its points.
struct Barrier {
  Position from;
  Position to;
  Length low;
  Length high;

  [[nodiscard]] Segment seen_from(Position at) const { return {offset(at, from), offset(at, to)}; }
  /// The height of its floor, where it comes nearest to a point.
  [[nodiscard]] double foot_near(Position at) const {
    return real(from.y) + ((real(to.y) - real(from.y)) * share_along(seen_from(at), {}));
  }
};

class MapIndex {
 public:
  /// The data must be sound.
  explicit MapIndex(MapData sound);

  /// What a step from there will read.
  template <LookupStage stage>
  void prefetch_walk(Position at, FloorHint hint) const {
    constexpr Length usual_reach{300};
    if (stage == LookupStage::cell) {
      floors.prefetch_hinted(hint);
      barrier_distances.prefetch_lookup(at);
    } else if (barrier_distances.at(at) > real(usual_reach)) {
      return;
    }
    barrier_grid.prefetch_lookup<stage, Barrier>(at, barriers);
  }

  const MapData data;
  const FloorIndex floors{data};
  const SolidIndex solids{data};
  const std::vector<Barrier> barriers;  ///< For each edge.
  const CellGrid barrier_grid;
  const DistanceField barrier_distances;
  const NavMesh mesh{data, floors};
  mutable CornerGraphs graphs;
};

}  // namespace riposte
