// Draws lines over time as SVG.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace riposte::sim {

struct Chart {
  struct Line {
    std::string name;
    std::vector<std::optional<double>> values;  ///< One for each interval. An empty one is a gap.
  };

  std::string title;
  std::string unit;
  std::vector<Line> lines;
  std::optional<double> limit;
  double interval_seconds = 1;
};

/// A `figure`, which the report's style colours. Hovering over it shows the values.
std::string html_of(const Chart& chart);

}  // namespace riposte::sim
