#include "terrain/solid_index.hpp"

namespace riposte {
namespace {

/// The share of the line at which it meets the triangle. Two triangles work out the same number for
/// the edge that they share, so no line slips between them.
std::optional<double> share_at(const Triangle3& corners, Position from, Vec3 way) {
  const Vec3 a = offset3(from, corners[0]);
  const Vec3 b = offset3(from, corners[1]);
  const Vec3 c = offset3(from, corners[2]);
  const double u = dot3(way, cross3(b, c));
  const double v = dot3(way, cross3(c, a));
  const double w = dot3(way, cross3(a, b));
  if ((std::min({u, v, w}) < 0 && std::max({u, v, w}) > 0) || u + v + w == 0) return std::nullopt;
  const double share = dot3(a, cross3(b, c)) / (u + v + w);
  return 0 <= share && share <= 1 ? std::optional(share) : std::nullopt;
}

HeightBand heights_spanned(const Triangle3& corners) {
  const auto [low, high] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
  return {low, high};
}

/// No less than those of its part that is over the box.
HeightBand heights_within(const Triangle3& corners, const Bounds& box) {
  const HeightBand all = heights_spanned(corners);
  const Vec3 normal = cross3(offset3(corners[0], corners[1]), offset3(corners[0], corners[2]));
  if (8 * std::abs(normal.y) <= length3(normal)) return all;
  const auto rises = [&](double slope, std::int64_t least, std::int64_t most, Length origin) {
    return std::minmax({slope * static_cast<double>(least - origin.count),
                        slope * static_cast<double>(most - origin.count)});
  };
  const auto [least_x, most_x] = rises(-normal.x / normal.y, box.min_x, box.max_x, corners[0].x);
  const auto [least_z, most_z] = rises(-normal.z / normal.y, box.min_z, box.max_z, corners[0].z);
  const auto held = [&](double rise) {
    return Length(static_cast<std::int32_t>(
        std::clamp(real(corners[0].y) + rise, real(all.low), real(all.high))));
  };
  return {held(least_x + least_z - 2), held(most_x + most_z + 2)};
}

}  // namespace

SolidIndex::SolidIndex(const MapData& data)
    : data_(&data),
      grid_(make_grid()),
      cell_heights_(grid_.cell_count(), {Length(INT32_MAX), Length(INT32_MIN)}) {
  for (std::size_t cell = 0; HeightBand & band : cell_heights_) {
    const Bounds box = grid_.bounds_of(cell).grown(2);
    for (const std::uint32_t solid : grid_.in_cell(cell++)) {
      const auto [low, high] = entry_heights_.emplace_back(heights_within(corners_of(solid), box));
      band = {std::min(band.low, low), std::max(band.high, high)};
    }
  }
}

CellGrid SolidIndex::make_grid() const {
  std::vector<Bounds> boxes;
  boxes.reserve(data_->solids.size());
  for (std::uint32_t solid = 0; solid < data_->solids.size(); ++solid)
    boxes.push_back(bounds_round(corners_of(solid)));
  return CellGrid(boxes, [&](std::uint32_t solid, const Bounds& cell) {
    return comes_near(corners_of(solid), cell);
  });
}

bool SolidIndex::any_near(Position from, Position to, const auto& test) const {
  const double rise = real(to.y) - real(from.y);
  return grid_.any_along(from, to, [&](std::size_t cell, double first, double last) {
    const auto height = [&](double change) {
      return from.y.count + static_cast<std::int64_t>(change);
    };
    const std::int64_t low = height(std::min(rise * first, rise * last)) - 2;
    const std::int64_t high = height(std::max(rise * first, rise * last)) + 2;
    const auto overlaps = [&](HeightBand band) {
      return std::max(low - band.high.count, band.low.count - high) <= 0;
    };
    if (!overlaps(cell_heights_[cell])) return false;
    const HeightBand* band = entry_heights_.data() + grid_.first_entry(cell);
    return std::ranges::any_of(grid_.in_cell(cell), [&](const std::uint32_t& solid) {
      return overlaps(*band++) && test(corners_of(solid));
    });
  });
}

void SolidIndex::prefetch_line_of_sight(Position from, Position to) const {
  for (const Position end : {from, to}) prefetch_line(&cell_heights_[grid_.cell_of(end)]);
}

bool SolidIndex::is_plainly_clear(Position from, Position to) const {
  constexpr std::int64_t short_line = 6000;
  const Bounds box = bounds_round(std::array{from, to});
  if (box.max_x - box.min_x + box.max_z - box.min_z > short_line) return false;
  Length highest(INT32_MIN);
  grid_.for_each_cell(
      box, [&](std::size_t cell) { highest = std::max(highest, cell_heights_[cell].high); });
  return highest < std::min(from.y, to.y) - Length{2};
}

bool SolidIndex::cuts(Position from, Position to) const {
  if (is_plainly_clear(from, to)) return false;
  const Vec3 way = offset3(from, to);
  return any_near(
      from, to, [&](const Triangle3& corners) { return share_at(corners, from, way).has_value(); });
}

std::optional<SolidHit> SolidIndex::first_hit(Position from, Position to) const {
  const Vec3 way = offset3(from, to);
  std::optional<SolidHit> first;
  std::ignore = any_near(from, to, [&](const Triangle3& corners) {
    if (const auto share = share_at(corners, from, way);
        share && (!first || *share < first->share)) {
      const Vec3 normal = cross3(offset3(corners[0], corners[1]), offset3(corners[0], corners[2]));
      first = {*share, 2 * std::abs(normal.y) < length3(normal)};
    }
    return false;
  });
  return first;
}

}  // namespace riposte
