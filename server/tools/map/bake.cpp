#include "tools/map/bake.hpp"

#include <algorithm>

#include "tools/map/floors.hpp"
#include "tools/map/surface.hpp"

namespace riposte::maps {
namespace {

/// A floor has one headroom, so floors are split where it passes one of these.
constexpr std::array<double, 7> headroom_limits{1900, 2900, 4400, 6900, 11'000, 20'000, 1e8};

/// A walker can stand higher than a lintel's foot. Paths must keep out of where that would stop it.
constexpr double tight_headroom = 2400;
constexpr double lintel_margin = 400;
constexpr int smallest_island_cells = 16;
constexpr int most_baked_corners = 8;
constexpr int regions_between_reports = 1000;

template <class Thing>
using RecastOwner = std::unique_ptr<Thing, void (*)(Thing*)>;

/// Calls `visit(x, z, index)` for each.
void for_each_span(const rcCompactHeightfield& field, const auto& visit) {
  for (int z = 0; z < field.height; ++z) {
    for (int x = 0; x < field.width; ++x) {
      const rcCompactCell cell = field.cells[x + (z * field.width)];
      for (std::size_t i = 0; i < cell.count; ++i) visit(x, z, cell.index + i);
    }
  }
}

void for_each_neighbour(const rcCompactHeightfield& field, int x, int z, std::size_t span,
                        const auto& visit) {
  for (int way = 0; way < 4; ++way) {
    const int layer = rcGetCon(field.spans[span], way);
    if (layer == RC_NOT_CONNECTED) continue;
    const int column = x + rcGetDirOffsetX(way) + ((z + rcGetDirOffsetY(way)) * field.width);
    visit(field.cells[column].index + static_cast<std::size_t>(layer));
  }
}

/// For each span that can be walked on. Recast's own count stops at 255 cells.
std::vector<float> headrooms_of(const Voxels& voxels) {
  std::vector<float> headrooms;
  const rcHeightfield& field = voxels.field();
  for (int column = 0; column < field.width * field.height; ++column) {
    for (const rcSpan* span = field.spans[column]; span != nullptr; span = span->next) {
      if (span->area == RC_NULL_AREA) continue;
      headrooms.push_back(static_cast<float>(
          span->next != nullptr ? (span->next->smin - span->smax + 1) * voxels.cell_height()
                                : unbounded_height.count));
    }
  }
  return headrooms;
}

/// The low classes grow and then shrink, since a strip of a cell or two gets a tangled outline.
std::vector<std::uint8_t> headroom_classes(const rcCompactHeightfield& field,
                                           std::span<const float> headrooms) {
  std::vector<std::uint8_t> classes;
  for (const float headroom : headrooms) {
    classes.push_back(static_cast<std::uint8_t>(
        std::ranges::upper_bound(headroom_limits, headroom) - headroom_limits.begin()));
  }
  for (const bool grows : {true, true, true, false, false}) {
    const std::vector<std::uint8_t> before = classes;
    for_each_span(field, [&](int x, int z, std::size_t span) {
      for_each_neighbour(field, x, z, span, [&](std::size_t other) {
        classes[span] =
            grows ? std::min(classes[span], before[other]) : std::max(classes[span], before[other]);
      });
    });
  }
  return classes;
}

/// Recast never joins spans of different areas in one polygon.
void mark_areas(rcCompactHeightfield& field, std::span<const std::uint8_t> classes) {
  // It gives a polygon at most 127 heights, and slowly, so uneven ground is split into squares.
  const int uneven_square = field.cs < 0.19F ? 64 : 32;
  const auto square_of = [&](int x, int z) {
    const int square = (x / uneven_square) + (z / uneven_square * field.width);
    return static_cast<std::size_t>(square);
  };
  std::vector<bool> uneven(square_of(field.width, field.height) + 1);
  for_each_span(field, [&](int x, int z, std::size_t span) {
    for_each_neighbour(field, x, z, span, [&](std::size_t other) {
      if (field.spans[other].y != field.spans[span].y) uneven[square_of(x, z)] = true;
    });
  });
  for_each_span(field, [&](int x, int z, std::size_t span) {
    const int parity = ((x / uneven_square) + (z / uneven_square)) % 2;
    field.areas[span] = static_cast<std::uint8_t>(1 + (3 * classes[span]) +
                                                  (uneven[square_of(x, z)] ? 1 + parity : 0));
  });
}

/// Splits the field into regions, and gives the headroom of each.
std::vector<Length> build_regions(rcContext& context, const Voxels& voxels,
                                  rcCompactHeightfield& field) {
  const std::vector<float> headrooms = headrooms_of(voxels);
  const std::vector<std::uint8_t> classes = headroom_classes(field, headrooms);
  mark_areas(field, classes);
  require_baked(rcBuildDistanceField(&context, field) &&
                rcBuildRegions(&context, field, 0, smallest_island_cells, 400) &&
                field.maxRegions < RC_BORDER_REG);
  std::vector<Length> least(field.maxRegions + std::size_t{1}, unbounded_height);
  for (std::size_t span = 0; span < classes.size(); ++span) {
    if (classes[span] == headroom_limits.size()) continue;
    require_baked(field.spans[span].reg < least.size());
    double headroom = std::min<double>(headrooms[span], headroom_limits.at(classes[span]));
    if (headroom < tight_headroom) headroom -= lintel_margin;
    Length& region = least[field.spans[span].reg];
    region = std::min(region, whole_length(std::floor(headroom / 50) * 50));
  }
  return least;
}

/// Makes one point of those that neighbouring floors give, and puts it on the level's own surface.
class BakedPoints {
 public:
  BakedPoints(const Voxels& voxels, const FaceIndex& solids, std::vector<Position>& points)
      : voxels_(&voxels), solids_(&solids), points_(&points) {}

  /// From Recast's origin.
  PointIndex add(Vector3 offset) {
    const Position at = position_of(voxels_->origin() + offset);
    const double range = std::min(voxels_->climb(), voxels_->headroom() * 0.9);
    auto& column = columns_[{at.x, at.z}];
    for (const auto& [height, index] : column) {
      if (std::abs((height - at.y).count) <= range) return index;
    }
    const double above = at.y.count + voxels_->cell_height();
    const auto surface = solids_->height_between(vector_of(at), above, above - voxels_->climb());
    column.emplace_back(at.y, static_cast<PointIndex>(points_->size()));
    points_->push_back({at.x, surface ? whole_length(*surface) : at.y, at.z});
    return column.back().second;
  }

 private:
  const Voxels* voxels_;
  const FaceIndex* solids_;
  std::vector<Position>* points_;
  std::map<std::pair<Length, Length>, std::vector<std::pair<Length, PointIndex>>> columns_;
};

/// Recast's polygons turn the other way.
Floor floor_of(const rcPolyMesh& mesh, const rcPolyMeshDetail& detail, std::size_t polygon,
               const Voxels& voxels, BakedPoints& points) {
  std::vector<PointIndex> indices;
  for (const std::size_t vertex :
       std::span(mesh.polys + (polygon * 2 * most_baked_corners), most_baked_corners)) {
    if (vertex == RC_MESH_NULL_IDX) break;
    const std::span at(mesh.verts + (3 * vertex), 3);
    indices.push_back(
        points.add({at[0] * voxels.cell(), at[1] * voxels.cell_height(), at[2] * voxels.cell()}));
  }
  Floor floor{{indices.rbegin(), indices.rend()}};
  // Its first vertex and their count, and then the same for triangles. The corners come first.
  const std::span part(detail.meshes + (4 * polygon), 4);
  while (indices.size() < part[1]) {
    const std::span at(detail.verts + (3 * (part[0] + indices.size())), 3);
    indices.push_back(
        points.add((Vector3{at[0], at[1], at[2]} * 1000) - Vector3{0, voxels.cell_height(), 0}));
  }
  for (std::size_t i = 0; i < part[3]; ++i) {
    const std::span face(detail.tris + (4 * (part[2] + i)), 3);
    floor.surface.push_back({indices.at(face[2]), indices.at(face[1]), indices.at(face[0])});
  }
  return floor;
}

/// One outline at a time, since a mesh of Recast's has at most 65,535 points.
void build_polygons(rcContext& context, rcContourSet& outlines, int index, rcPolyMesh& mesh) {
  rcContour* const all = std::exchange(outlines.conts, outlines.conts + index);
  const int count = std::exchange(outlines.nconts, 1);
  const bool built = rcBuildPolyMesh(&context, outlines, most_baked_corners, mesh);
  outlines.conts = all;
  outlines.nconts = count;
  require_baked(built);
}

}  // namespace

void add_baked_floors(Voxels& voxels, const FaceIndex& solids, const ImportOptions& options,
                      MapData& map) {
  options.progress("Finding the floors");
  rcContext context(false);
  rcCompactHeightfield field;
  voxels.compact(field);
  if (field.spanCount == 0) return;
  const std::vector<Length> headrooms = build_regions(context, voxels, field);
  rcContourSet outlines;
  require_baked(rcBuildContours(&context, field, 1.1F, 0, outlines));

  BakedPoints points(voxels, solids, map.points);
  for (int index = 0; index < outlines.nconts; ++index) {
    if (index % regions_between_reports == 0)
      options.progress(fmt::format("Measuring heights: {} of {} regions", index, outlines.nconts));
    if (outlines.conts[index].nverts < 3) continue;
    rcPolyMesh mesh;
    build_polygons(context, outlines, index, mesh);
    const RecastOwner<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    require_baked(detail &&
                  rcBuildPolyMeshDetail(&context, mesh, field, std::max(0.4F, 2.5F * field.cs),
                                        std::max(0.1F, 1.5F * field.ch), *detail));
    for (std::size_t polygon = 0; std::cmp_less(polygon, mesh.npolys); ++polygon) {
      Floor floor = floor_of(mesh, *detail, polygon, voxels, points);
      if (!is_convex(floor.corners, map.points)) continue;
      floor.headroom = headrooms[mesh.regs[polygon]];
      mend_surface(floor, map.points);
      map.floors.push_back(std::move(floor));
    }
  }
}

}  // namespace riposte::maps
