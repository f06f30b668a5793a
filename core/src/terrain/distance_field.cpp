#include "terrain/distance_field.hpp"

namespace riposte {

DistanceField::DistanceField(std::span<const Segment> lines, std::span<const Bounds> boxes)
    : layout_(layout_over(boxes)), cells_(layout_.cell_count(), UINT8_MAX) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    layout_.for_each_cell(boxes[i].grown(furthest), [&](std::size_t cell) {
      const auto [min_x, min_z, max_x, max_z] = layout_.bounds_of(cell);
      const Vec middle{static_cast<double>(min_x + max_x) / 2,
                       static_cast<double>(min_z + max_z) / 2};
      const double half_diagonal = 0.71 * static_cast<double>(max_x - min_x);
      const double least = distance(lines[i], middle) - half_diagonal;
      cells_[cell] = static_cast<std::uint8_t>(std::clamp<double>(least / unit, 0, cells_[cell]));
    });
  }
}

GridLayout DistanceField::layout_over(std::span<const Bounds> boxes) {
  constexpr std::int64_t most_cells = std::int64_t{512} * 512;
  std::vector<Bounds> reaches;
  reaches.reserve(boxes.size());
  for (const Bounds& box : boxes) reaches.push_back(box.grown(furthest));
  return {
      reaches,
      {.least_shift = 8, .cells = most_cells, .overlaps = (64 * std::ssize(boxes)) + most_cells}};
}

}  // namespace riposte
