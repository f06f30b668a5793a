// Cuts a Tiled map's walls out of its ground with Boost.Polygon, and gives them height.
#include <boost/polygon/polygon.hpp>

#include "tools/map/box_tree.hpp"
#include "tools/map/readers.hpp"

namespace riposte::maps {
namespace {

namespace bp = boost::polygon;
using PlanShape = bp::polygon_data<int>;
using PlanArea = bp::polygon_set_data<int>;

constexpr std::size_t most_near_sides = 20'000'000;

PlanShape plan_shape(std::span<const Position> outline) {
  std::vector<bp::point_data<int>> corners;
  for (const Position at : outline) corners.emplace_back(at.x.count, at.z.count);
  return {corners.begin(), corners.end()};
}

/// The time and the memory of a union grow with the crossings of its sides.
void check_crossings(const TiledPlan& plan) {
  std::vector<Extent3> sides;
  for (const std::vector<Position>& wall : plan.walls) {
    for (std::size_t i = 0; i < wall.size(); ++i)
      sides.push_back(extent_of(std::array{wall[i], wall[(i + 1) % wall.size()]}));
  }
  const BoxTree tree(sides);
  std::size_t near = 0;
  for (const Extent3& side : sides) {
    near += tree.touching(side).size();
    if (near > std::min(most_near_sides, 500'000 + (40 * sides.size())))
      throw ImportError("has too many shapes that overlap; choose fewer layers with --layer");
  }
}

std::vector<Vector3> outline_at(const auto& shape, Length height) {
  std::vector<Vector3> outline;
  for (const bp::point_data<int>& corner : shape)
    outline.push_back(vector_of({Length(corner.x()), height, Length(corner.y())}));
  return outline;
}

void add_area(const PlanArea& area, Length height, LevelBuilder& level) {
  std::vector<PlanShape> trapezoids;
  area.get_trapezoids(trapezoids);
  for (const PlanShape& trapezoid : trapezoids) {
    std::vector<Vector3> outline = outline_at(trapezoid, height);
    if (outline.size() > 1 && (outline.front() - outline.back()).length() == 0) outline.pop_back();
    level.add_polygon(outline);
  }
}

void add_sides(const auto& shape, Length height, LevelBuilder& level) {
  const std::vector<Vector3> outline = outline_at(shape, {});
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vector3 from = outline[i];
    const Vector3 to = outline[(i + 1) % outline.size()];
    level.add_triangle({from, from.at_height(height.count), to});
    level.add_triangle({to, from.at_height(height.count), to.at_height(height.count)});
  }
}

}  // namespace

TiledLevel extrude(const TiledPlan& plan, Length height) {
  using bp::operators::operator-=;
  check_crossings(plan);
  PlanArea walls;
  for (const std::vector<Position>& wall : plan.walls) walls.insert(plan_shape(wall));
  walls.clean();
  PlanArea ground;
  ground.insert(plan_shape(plan.bounds));
  ground -= walls;
  if (ground.empty()) throw ImportError("is all wall; choose the layers that block with --layer");

  LevelBuilder floors(0.001, false);
  add_area(ground, {}, floors);
  if (walls.empty()) return {floors.finish(), {}};
  LevelBuilder solids(0.001, false);
  add_area(walls, height, solids);
  std::vector<bp::polygon_with_holes_data<int>> outlines;
  walls.get(outlines);
  for (const auto& outline : outlines) {
    add_sides(outline, height, solids);
    for (auto hole = outline.begin_holes(); hole != outline.end_holes(); ++hole)
      add_sides(*hole, height, solids);
  }
  return {floors.finish(), solids.finish()};
}

}  // namespace riposte::maps
