#include "tools/review/picture.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "tools/review/ground_drawing.hpp"

namespace riposte::review {
namespace {

constexpr double ground_height = 320;

std::string bar(double x, double y, double width, double height, std::string_view colour) {
  return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", x,
                     y, width, height, colour);
}

}  // namespace

SvgPanel Picture::ground(Extent shown, const Map* map, Length ceiling,
                         std::span<const Wall> walls) {
  shown.hold(stadium(shown.least, shown.most, 1));
  SvgPanel panel(width, ground_height, shown);
  if (map != nullptr) draw_floors(*map, ceiling, panel);
  for (const Wall& wall : walls) draw_wall(wall, panel);
  return panel;
}

void Picture::add(std::string_view svg, double height) {
  out_ += fmt::format("<g transform=\"translate(0 {})\">{}</g>\n", height_, svg);
  height_ += height;
}

void Picture::add_line(std::string_view text) { add(svg_text(4, 16, text), 22); }

void Picture::add_ground(const SvgPanel& panel) {
  add(panel.placed_at(0, 0, "x to the right, z up"), ground_height + 4);
}

void Picture::add_comparison(double allowed, double done, std::string_view unit) {
  constexpr double left = 80;
  const double scale = (width - left - 110) / std::max({allowed, done, 1e-9});
  const auto row = [&](const char* name, double value, const char* colour) {
    const double length = std::max(value * scale, 1.0);
    add(svg_text(4, 19, name) + bar(left, 6, length, 16, colour) +
            svg_text(left + length + 6, 19, fmt::format("{:g} {}", value, unit)),
        24);
  };
  row("allowed", allowed, "#2e7d32");
  row("asked", done, "#c62828");
  height_ += 6;
}

void Picture::add_bars(std::span<const int> values, std::string_view left, std::string_view right) {
  constexpr double tall = 44;
  if (values.empty()) return;
  const double step = width / static_cast<double>(values.size());
  const double most = std::max(std::ranges::max(values), 2);
  std::string bars = bar(0, 0, width, tall, "#f5f7f8");
  for (double x = 0; const int value : values) {
    const double high = tall * value / most;
    if (value > 0) bars += bar(x, tall - high, step * 0.8, high, "#546e7a");
    x += step;
  }
  add(bars + svg_text(4, tall + 17, left) +
          svg_text(width - 4, tall + 17, right, R"(text-anchor="end")"),
      tall + 24);
}

std::string Picture::finish(std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
      R"(font-family="sans-serif" font-size="15" fill="#263238"><title>{2}</title>)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
      "\n{3}</svg>\n",
      width, height_, svg_escaped(title), out_);
}

Ring ring_of(const Body& body) {
  const Spot at = spot_of(body.at);
  return std::holds_alternative<Point>(body.shape) ? stadium(at, at, 0.12)
                                                   : outline_of(body).front();
}

}  // namespace riposte::review
