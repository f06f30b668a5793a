#include "tools/map/voxels.hpp"

#include <algorithm>
#include <numbers>

namespace riposte::maps {
namespace {

/// Recast counts a field's spans in 24 bits.
constexpr double most_columns = 16e6;
constexpr double usual_cell = 100;
constexpr double widest_cell = 2000;

/// What the time and the memory of a bake depend on.
struct BakeSize {
  Vector3 size;
  double area = 0;       ///< Of all faces, from above.
  double perimeter = 0;  ///< The same.

  explicit BakeSize(const Level& level) {
    const Extent3 extent = extent_of(level.points);
    size = extent.high - extent.low;
    for (const MapFace& indices : level.faces) {
      const FaceCorners face = corners_of(indices, level.points);
      const auto [low, high] = extent_of(face);
      area += std::abs(normal_of(face).y) / 2;
      perimeter += high.x - low.x + high.z - low.z;
    }
  }

  /// Against the most that a bake may take.
  [[nodiscard]] double share(double cell) const {
    const double columns = ((size.x / cell) + 4) * ((size.z / cell) + 4);
    const double spans = (area / cell / cell) + (perimeter / cell / 4);
    return std::max({columns / most_columns, spans / (2 * most_columns),
                     (std::max(size.x, size.z) / cell) / 60'000});
  }
};

double cell_for(const Level& level, const ImportOptions& options) {
  const BakeSize bake(level);
  const double share = options.cell ? 1 : 0.25;
  double cell = options.cell ? options.cell->count : usual_cell;
  while (bake.share(cell) > share && cell < widest_cell) cell = (std::floor(cell / 50) + 1) * 50;
  if (bake.share(cell) > 1 || bake.size.y > 4e6) {
    throw ImportError(
        "is too large to bake, at {:.0f} by {:.0f} m and {:.0f} m high; if it is not in metres, "
        "give --scale, such as 0.01 for centimetres",
        bake.size.x / 1000, bake.size.z / 1000, bake.size.y / 1000);
  }
  if (options.cell && cell > options.cell->count)
    throw ImportError("has too many cells of that size; give --cell {} or more", cell / 1000);
  return cell;
}

std::array<float, 3> in_recast_units(Vector3 at) {
  return {static_cast<float>(at.x / 1000), static_cast<float>(at.y / 1000),
          static_cast<float>(at.z / 1000)};
}

}  // namespace

bool is_walkable(const FaceCorners& face, double slope_in_degrees) {
  const Vector3 normal = normal_of(face);
  // Rounding must not break up a ramp that is exactly at the limit.
  const double limit = (slope_in_degrees + 0.1) * std::numbers::pi / 180;
  return std::abs(normal.y) >= normal.length() * std::cos(limit);
}

void require_baked(bool succeeded) {
  if (!succeeded) throw ImportError("has too much detail to bake; give a larger --cell");
}

Voxels::Voxels(const Level& level, const ImportOptions& options)
    : headroom_(least_headroom(options.step)), cell_(cell_for(level, options)) {
  const auto [low, high] = extent_of(level.points);
  cell_height_ = std::max(std::min(cell_ / 4, 100.0), (high.y - low.y) / (RC_SPAN_MAX_HEIGHT - 64));
  // Recast takes a cell for a ledge if the two beside it differ by more than this.
  const double slope_rise = 2 * cell_ * std::tan(options.slope * std::numbers::pi / 180);
  climb_ = static_cast<int>(
      std::max(options.step.count / cell_height_, std::ceil(slope_rise / cell_height_) + 1));
  // Round numbers fall inside cells, where rounding cannot decide which cell has a face.
  const auto before = [&](double least) { return (std::floor(least / cell_) - 1) * cell_; };
  const double shift = std::floor(cell_ / 2);
  origin_ = {before(low.x) - shift, low.y - (1.9 * cell_height_), before(low.z) - shift};
  const Vector3 size = high - origin_ + Vector3{cell_, 8 * cell_height_, cell_};
  const auto columns = static_cast<int>(std::ceil(size.x / cell_));
  const auto rows = static_cast<int>(std::ceil(size.z / cell_));
  options.progress(fmt::format("Filling {} by {} cells of {} m with {} triangles", columns, rows,
                               cell_ / 1000, level.faces.size()));
  require_baked(rcCreateHeightfield(&context_, field_, columns, rows, in_recast_units({}).data(),
                                    in_recast_units({columns * cell_, size.y, rows * cell_}).data(),
                                    static_cast<float>(cell_ / 1000),
                                    static_cast<float>(cell_height_ / 1000)));
  rasterize(level, options.slope);
  rcFilterLowHangingWalkableObstacles(&context_, climb_, field_);
  rcFilterLedgeSpans(&context_, headroom_in_cells(), climb_, field_);
  rcFilterWalkableLowHeightSpans(&context_, headroom_in_cells(), field_);
}

void Voxels::rasterize(const Level& level, double slope) {
  // The steep go first. Where a wall ends level with a floor, the floor then decides.
  for (const bool walkable : {false, true}) {
    for (const MapFace& indices : level.faces) {
      const FaceCorners face = corners_of(indices, level.points);
      if (is_walkable(face, slope) != walkable) continue;
      require_baked(rcRasterizeTriangle(
          &context_, in_recast_units(face[0] - origin_).data(),
          in_recast_units(face[1] - origin_).data(), in_recast_units(face[2] - origin_).data(),
          walkable ? RC_WALKABLE_AREA : RC_NULL_AREA, field_, climb_));
    }
  }
}

int Voxels::headroom_in_cells() const {
  return std::clamp(static_cast<int>(headroom_ / cell_height_), 3, 255);
}

void Voxels::compact(rcCompactHeightfield& walkable) {
  require_baked(rcGetHeightFieldSpanCount(&context_, field_) <= most_columns);
  for (const rcSpan* span :
       std::span(field_.spans, field_.spans + (std::ptrdiff_t{field_.width} * field_.height))) {
    int floors = 0;
    for (; span != nullptr; span = span->next) floors += span->area != RC_NULL_AREA ? 1 : 0;
    if (floors >= RC_NOT_CONNECTED)
      throw ImportError("has more than {} floors above each other", RC_NOT_CONNECTED - 1);
  }
  require_baked(
      rcBuildCompactHeightfield(&context_, headroom_in_cells(), climb_, field_, walkable));
}

std::optional<Opening> Voxels::opening_at(Vector3 at, Opening within) const {
  const auto x = static_cast<std::ptrdiff_t>(std::floor((at.x - origin_.x) / cell_));
  const auto z = static_cast<std::ptrdiff_t>(std::floor((at.z - origin_.z) / cell_));
  const bool inside = x >= 0 && z >= 0 && x < field_.width && z < field_.height;
  const rcSpan* span = inside ? field_.spans[x + (z * field_.width)] : nullptr;
  for (double bottom = -HUGE_VAL;; span = span->next) {
    const double top = span != nullptr ? origin_.y + (span->smin * cell_height_) : HUGE_VAL;
    if (std::min(top, within.top) - std::max(bottom, within.bottom) >= headroom_ - cell_height_)
      return Opening{bottom, top};
    if (span == nullptr) return std::nullopt;
    bottom = origin_.y + (span->smax * cell_height_);
  }
}

}  // namespace riposte::maps
