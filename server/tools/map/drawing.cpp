#include "tools/map/drawing.hpp"

#include <algorithm>

#include "tools/map/floors.hpp"
#include "tools/map/report.hpp"

namespace riposte::maps {
namespace {

constexpr double picture_size = 1200;
constexpr double picture_margin = 20;
constexpr double legend_height = 56;

constexpr std::string_view map_style = R"(<style>
text{font:13px sans-serif;fill:#222}path{fill:none;stroke-linecap:round;stroke-linejoin:round}
.floor{stroke:#0002;stroke-width:.5}.steep{fill:#d6454566}.wall{stroke:#111;stroke-width:1.5}
.low{stroke:#b26a00;stroke-width:1.5}.ledge{stroke:#1769d6;stroke-width:1.5}
.lintel{stroke:#777;stroke-dasharray:2 3}.link{stroke:#9329c4}
.spawn{stroke:#0a7d32;stroke-width:9}.off{stroke:#e00;stroke-width:9}
</style>
)";

class MapPicture {
 public:
  explicit MapPicture(const Extent3& extent)
      : extent_(extent),
        scale_(picture_size /
               std::max({extent.high.x - extent.low.x, extent.high.z - extent.low.z, 1.0})) {}

  /// Higher shapes cover lower ones.
  void add(std::span<const Vector3> points, std::string_view attributes, double height) {
    std::string path;
    for (const Vector3 point : points) {
      const Vector3 at = (point - extent_.low) * scale_;
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', at.x + picture_margin,
                          at.z + picture_margin + legend_height);
    }
    shapes_.emplace_back(height, shapes_.size(),
                         fmt::format("<path {} d=\"{}z\"/>\n", attributes, path));
  }

  [[nodiscard]] std::string floor_attributes(bool on_main_island, double height) const {
    const double share = (height - extent_.low.y) / std::max(extent_.high.y - extent_.low.y, 1.0);
    return fmt::format(R"x(class="floor" style="fill:hsl({},45%,{:.0f}%)")x",
                       on_main_island ? 140 : 45, 58 + (34 * share));
  }

  std::string finish() {
    const Vector3 size = (extent_.high - extent_.low) * scale_;
    std::string text = fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0:.0f} {1:.0f}\" "
        "width=\"{0:.0f}\" height=\"{1:.0f}\">\n{2}"
        "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}",
        picture_size + (2 * picture_margin), size.z + (2 * picture_margin) + legend_height,
        map_style, legend());
    std::ranges::sort(shapes_);
    for (const auto& [height, place, shape] : shapes_) text += shape;
    return text + "</svg>\n";
  }

 private:
  [[nodiscard]] std::string legend() const {
    const std::array<std::pair<std::string, const char*>, 10> keys{
        {{floor_attributes(true, extent_.low.y), "largest island"},
         {floor_attributes(false, extent_.low.y), "other islands"},
         {R"(class="steep")", "too steep"},
         {R"(class="wall")", "wall"},
         {R"(class="low")", "can be jumped"},
         {R"(class="ledge")", "open ledge"},
         {R"(class="lintel")", "lintel"},
         {R"(class="link")", "link"},
         {R"(class="spawn")", "spawn point"},
         {R"(class="off")", "off the ground"}}};
    std::string text = fmt::format(
        "<text x=\"20\" y=\"24\">x runs right from {:.1f} to {:.1f} m, and z down from {:.1f} to "
        "{:.1f} m. Higher floors are paler.</text>\n",
        extent_.low.x / 1000, extent_.high.x / 1000, extent_.low.z / 1000, extent_.high.z / 1000);
    for (int x = 20; const auto& [attributes, name] : keys) {
      text += fmt::format("<path {} d=\"M{} 39h10v10h-10z\"/><text x=\"{}\" y=\"49\">{}</text>\n",
                          attributes, x, x + 18, name);
      x += 120;
    }
    return text;
  }

  Extent3 extent_;
  double scale_;
  std::vector<std::tuple<double, std::size_t, std::string>> shapes_;
};

std::string_view edge_attributes(const MapEdge& edge) {
  if (edge.low > Length{}) return R"(class="lintel")";
  if (edge.high == Length{}) return R"(class="ledge")";
  return edge.high <= 2_m ? R"(class="low")" : R"(class="wall")";
}

}  // namespace

std::string draw_map(const ImportedMap& imported, std::span<const Position> spawns) {
  // An edge is drawn over its own floor, and under the storey above.
  constexpr double over_floor = 1800;
  const MapData& data = data_of(*imported.map);
  const auto point = [&](PointIndex index) { return vector_of(data.points[index]); };
  MapPicture picture(extent_of(data.points));
  for (bool is_main = true; const MapIsland& island : list_islands(*imported.map)) {
    for (const std::size_t floor : island.floors) {
      std::vector<Vector3> outline;
      std::ranges::transform(data.floors[floor].corners, std::back_inserter(outline), point);
      const auto [low, high] = std::ranges::minmax(outline, {}, &Vector3::y);
      picture.add(outline, picture.floor_attributes(is_main, (low.y + high.y) / 2), low.y);
    }
    is_main = false;
  }
  for (const FaceCorners& face : imported.steep)
    picture.add(face, R"(class="steep")", extent_of(face).low.y);
  for (const MapEdge& edge : data.edges) {
    picture.add(std::array{point(edge.from), point(edge.to)}, edge_attributes(edge),
                point(edge.from).y + over_floor);
  }
  for (const auto [from, to] : data.links)
    picture.add(std::array{point(from), point(to)}, R"(class="link")", point(from).y + over_floor);
  for (const Position spawn : spawns) {
    picture.add(std::array{vector_of(spawn)},
                spawn_fault(*imported.map, spawn) ? R"(class="off")" : R"(class="spawn")",
                HUGE_VAL);
  }
  return picture.finish();
}

}  // namespace riposte::maps
