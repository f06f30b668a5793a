#include "tools/review/ground_drawing.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "game_file/id_names.hpp"
#include "riposte/map_data.hpp"

namespace riposte::review {
namespace {

constexpr int floor_shades = 24;
/// An edge that starts this far above its floor, as over a doorway, is overhead.
constexpr Length head_height = 2_m;

struct ShownFace {
  Ring ring;
  HeightBand heights;
};

std::vector<ShownFace> faces_within(const MapData& data, Extent extent) {
  std::vector<ShownFace> faces;
  for (const Floor& floor : data.floors) {
    for (const auto [a, b, c] : floor.surface) {
      const auto [low, high] = std::minmax({data.points[a].y, data.points[b].y, data.points[c].y});
      Ring ring{spot_of(data.points[a]), spot_of(data.points[b]), spot_of(data.points[c])};
      if (extent.overlaps(ring)) faces.push_back({std::move(ring), {low, high}});
    }
  }
  return faces;
}

/// All that is at about one height.
struct FloorLayer {
  std::vector<Ring> floors;
  std::vector<Ring> stops;
  std::vector<Ring> ledges;
};

void draw_layer(const FloorLayer& layer, int shade, SvgPanel& panel) {
  const std::string colour =
      fmt::format("#{:02x}{:02x}{:02x}", 196 + (2 * shade), 188 + (2 * shade), 168 + (2 * shade));
  panel.trace(layer.floors,
              fmt::format(R"(class="floor" fill="{0}" stroke="{0}" stroke-width=".5")", colour));
  panel.trace(layer.stops, R"(class="edge" stroke="#6d5f4b" stroke-width="2.5")", false);
  panel.trace(layer.ledges,
              R"(class="ledge" stroke="#6d5f4b" stroke-width="2" stroke-dasharray="5 4")", false);
}

}  // namespace

std::optional<HeightBand> draw_floors(const Map& map, Length ceiling, SvgPanel& panel) {
  const MapData& data = data_of(map);
  std::vector<ShownFace> faces = faces_within(data, panel.extent());
  if (faces.empty()) return std::nullopt;
  HeightBand all = faces.front().heights;
  for (const ShownFace& face : faces)
    all = {std::min(all.low, face.heights.low), std::max(all.high, face.heights.high)};
  const double span = std::max((1.0 * all.high.count) - all.low.count, 2000.0);
  const auto shade_of = [&](double height) {
    return static_cast<int>(std::clamp((height - all.low.count) / span, 0.0, 1.0) * floor_shades);
  };

  // Those overhead go first, highest first, and then the rest, lowest first. So a bridge covers
  // what is under it, unless the case is.
  std::map<int, FloorLayer> layers;
  for (ShownFace& face : faces) {
    const int shade = shade_of((face.heights.low.count / 2.0) + (face.heights.high.count / 2.0));
    layers[face.heights.low > ceiling ? -1 - shade : shade].floors.push_back(std::move(face.ring));
  }
  std::vector<Ring> overhead;
  for (const MapEdge& edge : data.edges) {
    const auto [low, high] = std::minmax({data.points[edge.from].y, data.points[edge.to].y});
    const Ring line{spot_of(data.points[edge.from]), spot_of(data.points[edge.to])};
    if (!panel.extent().overlaps(line)) continue;
    FloorLayer& layer = layers[shade_of(high.count)];
    if (edge.low >= head_height || low > ceiling) {
      overhead.push_back(line);
    } else if (edge.high == Length{}) {
      layer.ledges.push_back(line);
    } else {
      layer.stops.push_back(line);
    }
  }
  for (const auto& [order, layer] : layers)
    draw_layer(layer, order < 0 ? -1 - order : order, panel);
  panel.trace(overhead, R"(class="overhead" stroke="#6d5f4b" opacity=".35")", false);
  return all;
}

void draw_wall(const Wall& wall, SvgPanel& panel) {
  const double pen = std::max(in_metres(wall.thickness) * panel.scale(), 3.0);
  for (std::size_t i = 0; i < wall.points.size(); ++i) {
    const auto spot = [&](std::size_t index) {
      const GroundPoint point = wall.points[std::min(index, wall.points.size() - 1)];
      return spot_of({point.x, {}, point.z});
    };
    if (!panel.extent().overlaps(stadium(spot(i), spot(i + 1), pen / panel.scale()))) continue;
    panel.trace(
        {{spot(i), spot(i + 1)}},
        fmt::format(R"(class="wall" stroke="#37474f" stroke-linecap="round" stroke-width="{:.1f}")",
                    pen),
        false);
  }
}

}  // namespace riposte::review
