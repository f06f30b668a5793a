// Lays a sheet's picture out, as an SVG with no scripts and nothing to load.
#pragma once

#include <span>
#include <string>

#include "riposte/game.hpp"
#include "tools/review/svg.hpp"

namespace riposte::review {

namespace ink {
inline constexpr std::string_view area = R"(fill="#ffb300" fill-opacity=".2" stroke="#ef6c00")";
inline constexpr std::string_view own = R"(fill="#2e7d32")";
inline constexpr std::string_view allowed = R"(fill="#2e7d32" fill-opacity=".12" stroke="#2e7d32")";
inline constexpr std::string_view bad = R"(fill="#c62828" fill-opacity=".35" stroke="#c62828")";
inline constexpr std::string_view other = R"(fill="#1565c0" fill-opacity=".35" stroke="#1565c0")";
inline constexpr std::string_view trail = R"(fill="none" stroke="#78909c" stroke-width="2")";
inline constexpr std::string_view claim = R"(stroke="#c62828" stroke-dasharray="5 4")";
}  // namespace ink

/// Its parts go one under another. Their text must already be printable.
class Picture {
 public:
  static constexpr double width = 560;

  /// It shows at least that much, with the map's floors and the walls.
  [[nodiscard]] static SvgPanel ground(Extent shown, const Map* map, Length ceiling,
                                       std::span<const Wall> walls);

  void add_line(std::string_view text);
  void add_ground(const SvgPanel& panel);
  /// What was allowed, and what was done, on one scale.
  void add_comparison(double allowed, double done, std::string_view unit);
  /// A bar for each value, from left to right.
  void add_bars(std::span<const int> values, std::string_view left, std::string_view right);
  /// `svg` is that high, and is placed at the left under all so far.
  void add(std::string_view svg, double height);

  [[nodiscard]] std::string finish(std::string_view title) const;

 private:
  std::string out_;
  double height_ = 4;
};

/// A point has no outline, so it gets a small one.
Ring ring_of(const Body& body);

}  // namespace riposte::review
