#include "client_sim/chart.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "text/text.hpp"

namespace riposte::sim {
namespace {

constexpr double plot_left = 46;
constexpr double plot_top = 10;
constexpr double plot_width = 460;
constexpr double plot_height = 170;
constexpr std::size_t line_colours = 5;

/// 1, 2 or 5 times a power of ten, so that at most five such steps cover the range.
double step_for(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= range) return factor * power;
  }
  return 10 * power;
}

class Plot {
 public:
  explicit Plot(const Chart& chart) : chart_(chart) {
    double most = chart.limit.value_or(0);
    for (const Chart::Line& line : chart.lines) {
      count_ = std::max(count_, line.values.size());
      for (const auto value : line.values) most = std::max(most, value.value_or(0));
    }
    step_ = most > 0 ? step_for(most) : 1;
    steps_ = std::max(static_cast<int>(std::ceil(most / step_)), 1);
  }

  [[nodiscard]] std::string axes() const {
    std::string svg;
    for (int i = 0; i <= steps_; ++i) {
      svg += fmt::format(
          R"(<path class="rule" d="M{} {:.1f}h{}"/><text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)",
          plot_left, y_of(i * step_), plot_width, plot_left - 6, y_of(i * step_) + 4, i * step_);
    }
    const double length = static_cast<double>(count_) * chart_.interval_seconds;
    const double step = std::max(step_for(length), 1.0);
    for (int i = 0; i * step <= length; ++i) {
      svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:.0f} s</text>)",
                         x_of(i * step / chart_.interval_seconds), plot_top + plot_height + 17,
                         i * step);
    }
    if (chart_.limit)
      svg += fmt::format(R"(<path class="limit" d="M{} {:.1f}h{}"/>)", plot_left,
                         y_of(*chart_.limit), plot_width);
    return svg;
  }

  [[nodiscard]] std::string path_of(const Chart::Line& line) const {
    std::string path;
    bool joined = false;
    for (std::size_t i = 0; i < line.values.size(); ++i) {
      const std::optional<double> value = line.values[i];
      // A point alone would have no length, so it gets a short dash.
      const bool alone = !joined && (i + 1 == line.values.size() || !line.values[i + 1]);
      if (value)
        path +=
            fmt::format("{}{:.1f} {:.1f}{}", joined ? 'L' : 'M', x_of(static_cast<double>(i) + 0.5),
                        y_of(*value), alone ? "m-5 0h10" : "");
      joined = value.has_value();
    }
    return path;
  }

  [[nodiscard]] std::string readouts() const {
    std::string svg;
    for (std::size_t i = 0; i < count_; ++i) {
      const auto start = static_cast<double>(i);
      std::string words = fmt::format("{:.0f} s", start * chart_.interval_seconds);
      for (const auto& [name, values] : chart_.lines) {
        if (const auto value = i < values.size() ? values[i] : std::nullopt)
          words += fmt::format("\n{}: {:.5g}", escaped_for_html(name), *value);
      }
      svg += fmt::format(
          R"(<rect x="{:.1f}" y="{}" width="{:.2f}" height="{}"><title>{}</title></rect>)",
          x_of(start), plot_top, x_of(1) - x_of(0), plot_height, words);
    }
    return svg;
  }

 private:
  [[nodiscard]] double x_of(double intervals) const {
    return plot_left + (plot_width * intervals / static_cast<double>(count_));
  }
  [[nodiscard]] double y_of(double value) const {
    return plot_top + (plot_height * (1 - (value / (step_ * steps_))));
  }

  const Chart& chart_;
  std::size_t count_ = 1;
  double step_ = 1;
  int steps_ = 1;
};

}  // namespace

std::string html_of(const Chart& chart) {
  const Plot plot(chart);
  std::string legend;
  std::string lines;
  for (std::size_t i = 0; const Chart::Line& line : chart.lines) {
    const std::size_t colour = i++ % line_colours;
    legend += fmt::format(R"(<span class="c{}">{}</span>)", colour, escaped_for_html(line.name));
    lines += fmt::format(R"(<path class="line c{}" d="{}"/>)", colour, plot.path_of(line));
  }
  if (chart.limit) legend += R"(<span class="limit">threshold</span>)";
  return fmt::format(
      "<figure><figcaption><b>{}</b> <small>{}</small>{}</figcaption>"
      R"(<svg viewBox="0 0 524 204" role="img" aria-label="{}">{}{}{}</svg></figure>)"
      "\n",
      chart.title, chart.unit, legend, chart.title, plot.axes(), lines, plot.readouts());
}

}  // namespace riposte::sim
