#include "tools/review/case_charts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "text/text.hpp"
#include "tools/review/picture.hpp"

namespace riposte::review {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double plot_height = 130;
constexpr std::size_t columns = 280;
constexpr std::size_t bins = 40;

std::string frame(double height) {
  return fmt::format(R"(<rect width="{}" height="{}" fill="#f5f7f8"/>)", Picture::width, height);
}

/// Where each visit starts, and then where the last ends, with the time between them left out.
std::vector<double> starts_of(const std::vector<Visit>& visits) {
  std::vector<double> starts{0};
  for (const Visit& visit : visits)
    starts.push_back(starts.back() + std::max(Seconds(visit.last - visit.first).count(), 0.0) + 1);
  return starts;
}

/// The highest in each column.
std::vector<double> scores_of(const PlayerRecord& record, const std::vector<double>& starts) {
  std::vector<double> scores(columns);
  const double step = starts.back() / columns;
  const auto column_at = [&](double time) {
    return std::min(static_cast<std::size_t>(std::max(time, 0.0) / step), columns - 1);
  };
  for (const ListedViolation& one : record.listed) {
    const Visit& visit = record.visits[one.visit];
    const double decay = std::exp2(-step / Seconds(visit.conduct.half_life).count());
    double score = one.violation.score;
    for (std::size_t column =
             column_at(starts[one.visit] + Seconds(one.time - visit.first).count());
         column <= column_at(starts[one.visit + 1]) && score > scores[column]; ++column) {
      scores[column] = score;
      score *= decay;
    }
  }
  return scores;
}

void draw_score(const PlayerRecord& record, Picture& picture) {
  const std::vector<double> starts = starts_of(record.visits);
  const auto& thresholds = record.visits.back().conduct.thresholds;
  const double top = 1.15 * std::max({record.peak_score, thresholds[1].value_or(0), 1.0});
  const auto y_of = [&](double score) { return plot_height * (1 - (score / top)); };

  std::string svg =
      frame(plot_height) + fmt::format(R"(<path fill="#c62828" d="M0 {})", plot_height);
  for (const double score : scores_of(record, starts))
    svg += fmt::format("V{:.1f}h{}", y_of(score), Picture::width / columns);
  svg += fmt::format(R"(V{}Z"/>)", plot_height);
  for (std::size_t i = 1; i < record.visits.size() && record.visits.size() <= bins; ++i) {
    svg += fmt::format(R"(<path stroke="#90a4ae" d="M{:.1f} 0v{}"/>)",
                       Picture::width * starts[i] / starts.back(), plot_height);
  }
  for (const Alarm alarm : {Alarm::warn, Alarm::kick}) {
    const std::optional<double> threshold = thresholds.at(static_cast<std::size_t>(alarm));
    if (!threshold || *threshold > top) continue;
    svg += fmt::format(R"(<path stroke="#263238" stroke-dasharray="5 4" d="M0 {:.1f}h{}"/>)",
                       y_of(*threshold), Picture::width) +
           svg_text(4, y_of(*threshold) - 4, fmt::format("{} at {:g}", name_of(alarm), *threshold));
  }
  picture.add_line(fmt::format("Score, which peaks at {:.1f}", record.peak_score));
  picture.add(svg, plot_height);
  picture.add_line(fmt::format("Over {:.0f} s of play, one room after another.", starts.back()));
}

void draw_comparison(const Comparison& comparison, Picture& picture) {
  if (!comparison.own) return;
  const double most =
      comparison.unit == "%"
          ? 100
          : std::ceil(1.1 * std::max({*comparison.own, 1.0,
                                      comparison.others.empty() ? 0 : comparison.others.back()}));
  std::vector<int> counts(bins);
  for (const double value : comparison.others)
    ++counts[std::min(static_cast<std::size_t>(std::max(value, 0.0) / most * bins), bins - 1)];
  picture.add("", 10);
  picture.add_line(fmt::format("{}: its own in red, {:.0f}{}, among {} other players",
                               comparison.title, *comparison.own, comparison.unit,
                               comparison.others.size()));
  picture.add_bars(counts, fmt::format("0{}", comparison.unit),
                   fmt::format("{:.0f}{}", most, comparison.unit));
  picture.add(
      fmt::format(R"(<path stroke="#c62828" stroke-width="3" d="M{:.1f} -68v44"/>)",
                  std::clamp(Picture::width * *comparison.own / most, 2.0, Picture::width - 2)),
      0);
}

}  // namespace

std::string charts_of(const Case& found) {
  Picture picture;
  draw_score(found.record, picture);
  for (const Comparison& comparison : found.comparisons) draw_comparison(comparison, picture);
  return picture.finish(found.title());
}

}  // namespace riposte::review
