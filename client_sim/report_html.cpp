#include "client_sim/report_html.hpp"

#include <functional>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "client_sim/chart.hpp"
#include "client_sim/report_text.hpp"
#include "config/exit_status.hpp"
#include "text/text.hpp"

namespace riposte::sim {
namespace {

constexpr std::string_view report_style = R"(
:root { color-scheme: light dark; --ground: #f4f6f9; --card: #fff; --text: #18222f; --dim: #5d6b7e; --rule: #e2e7ee }
@media (prefers-color-scheme: dark) {
  :root { --ground: #0c1118; --card: #131a24; --text: #e4eaf2; --dim: #8d9bb0; --rule: #273447 }
}
body { max-width: 1160px; margin: 28px auto; padding: 0 20px; background: var(--ground); color: var(--text);
  font: 14px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 22px } h2 { margin: 0 0 6px; font-size: 14px }
small, th, header p { color: var(--dim); font-weight: 400 }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 14px }
section, figure, .verdict { margin: 0; padding: 14px 16px; border: 1px solid var(--rule); border-radius: 10px;
  background: var(--card) }
.verdict { margin: 14px 0; border-left: 5px solid } .verdict span { color: var(--text) }
.passed { color: #1a9467 } .failed, .limit { color: #e0484d } .invalid { color: #c98400 }
table { width: 100%; margin-bottom: 10px; border-collapse: collapse }
th, td { padding: 3px 12px 3px 0; border-top: 1px solid var(--rule); text-align: left } th { white-space: nowrap }
figcaption span { display: inline-block; margin-left: 12px; font-size: 12px }
figcaption span::before { content: "\25cf\a0" }
text { fill: var(--dim); font-size: 11px } path { fill: none; stroke: currentColor }
.rule { stroke: var(--rule) } path.limit { stroke-dasharray: 5 4 }
.line { stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
rect { fill: transparent } rect:hover { fill: #8884 }
.c0 { color: #2f7fe0 } .c1 { color: #e08a12 } .c2 { color: #9a5ce0 } .c3 { color: #12a3a3 } .c4 { color: #d6519b }
)";

class Charts {
 public:
  explicit Charts(const Report& report) : report_(report) {}

  [[nodiscard]] std::string all() const {
    std::vector<Chart::Line> errors;
    for (const auto& entry : report_.timeline.total().failures) {
      errors.push_back(line(printable(entry.first), [&](const Tally& tally, double) {
        const auto found = tally.failures.find(entry.first);
        return found == tally.failures.end() ? 0 : static_cast<double>(found->second.count);
      }));
    }
    if (errors.empty()) errors.push_back(line("none", [](const Tally&, double) { return 0; }));
    return draw(
               "Clients", "",
               {line("playing", [](const Tally& t, double s) { return t.client_seconds() / s; })}) +
           draw("Cast latency", "ms", percentiles(&Tally::cast_latency), "cast_p99") +
           draw_if_limited("Median cast latency", "ms", line("p50", at(&Tally::cast_latency, 0.5)),
                           "cast_p50") +
           draw("Join latency", "ms", percentiles(&Tally::join_latency), "join_p99") +
           draw("Server tick time", "ms", percentiles(&Tally::tick_time), "tick_p99") +
           draw("Input latency", "ms", percentiles(&Tally::input_latency), "input_p99") +
           draw("Bandwidth", "kB/s",
                {line("to each client",
                      [](const Tally& t, double) {
                        return scaled(t.bytes_per_client_second(), 1e-3);
                      })},
                "bytes_per_client", 1e-3) +
           draw("Seen hits", "%",
                {line("confirmed",
                      [](const Tally& t, double) { return scaled(t.share_confirmed(), 100); }),
                 line("before excuses",
                      [](const Tally& t, double) {
                        return scaled(t.seen().share_before_excuses(), 100);
                      })},
                "confirmed", 100) +
           draw("Errors", "by reason", errors) +
           draw_count("Honest bots flagged", "honest_flagged") +
           draw_count("Cheats that landed", "cheats_landed") + draw_count("Stuck bots", "stuck") +
           draw("The tester's own delay", "ms", percentiles(&Tally::send_delay));
  }

 private:
  using Value = std::function<std::optional<double>(const Tally&, double seconds)>;

  static std::optional<double> scaled(std::optional<double> value, double factor) {
    return value ? std::optional(*value * factor) : std::nullopt;
  }

  [[nodiscard]] Chart::Line line(std::string name, const Value& value) const {
    Chart::Line made{std::move(name)};
    const auto interval = static_cast<double>(report_.timeline.interval_seconds);
    double left = report_.elapsed.count();
    for (const Tally& tally : report_.timeline.intervals) {
      made.values.push_back(value(tally, std::clamp(left, 1e-3, interval)));
      left -= interval;
    }
    return made;
  }

  static Value at(Latencies Tally::* times, double share) {
    return [=](const Tally& tally, double) { return (tally.*times).quantile(share); };
  }

  [[nodiscard]] std::vector<Chart::Line> percentiles(Latencies Tally::* times) const {
    return {line("p50", at(times, 0.5)), line("p90", at(times, 0.9)), line("p99", at(times, 0.99))};
  }

  [[nodiscard]] std::string draw_if_limited(const char* title, const char* unit, Chart::Line one,
                                            std::string_view threshold) const {
    return report_.thresholds.limits.contains(threshold)
               ? draw(title, unit, {std::move(one)}, threshold)
               : "";
  }

  /// Nothing if it stayed at 0.
  [[nodiscard]] std::string draw_count(const char* title, std::string_view threshold) const {
    const Measure& measure = *std::ranges::find(measures, threshold, &Measure::name);
    double so_far = 0;
    const Chart::Line counted = line("so far", [&](const Tally& tally, double) {
      return so_far += measure.of(tally).value_or(0);
    });
    return so_far > 0 ? draw(title, "", {counted}, threshold) : "";
  }

  [[nodiscard]] std::string draw(const char* title, const char* unit,
                                 std::vector<Chart::Line> lines, std::string_view threshold = "",
                                 double factor = 1) const {
    Chart chart{
        title, unit, std::move(lines), {}, static_cast<double>(report_.timeline.interval_seconds)};
    if (const auto limit = report_.thresholds.limits.find(threshold);
        limit != report_.thresholds.limits.end())
      chart.limit = limit->second * factor;
    return html_of(chart);
  }

  const Report& report_;
};

std::string_view class_of(int status) {
  if (status == exit_status::invalid_run) return "invalid";
  return status == exit_status::done ? "passed" : "failed";
}

std::string tables_of(const Report& report) {
  std::string html = "<section><h2>The whole run</h2><table>";
  for (const auto& [label, words] : figures_in_words(report))
    html += fmt::format("<tr><th>{}<td>{}", label, escaped_for_html(words));
  html += "</table></section>\n<section><h2>Thresholds</h2><table>";
  for (const Check& check : report.checks()) {
    const Measure& measure = *check.measure;
    html += fmt::format(R"(<tr><th>{}<td>{}<td>at {} {}<td class="{}">{})", measure.name,
                        measure.in_words(check.value), measure.is_least() ? "least" : "most",
                        measure.in_words(check.limit), check.holds() ? "passed" : "failed",
                        check.holds() ? "holds" : "missed");
  }
  html += "</table>";
  if (report.thresholds.warm_up.count() > 0)
    html += fmt::format("<p><small>Times and rates are judged from {} on.</small>",
                        format_duration(report.thresholds.warm_up));
  if (!report.trials.empty()) html += "<h2>The search for the capacity</h2><table>";
  for (const auto& [clients, status, why] : report.trials)
    html += fmt::format(R"(<tr><th>{0} clients<th class="{1}">{1}<td>{2})", clients,
                        class_of(status), escaped_for_html(why));
  return html + (report.trials.empty() ? "" : "</table>") + "</section>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  const std::string title =
      escaped_for_html(printable(report.name.empty() ? "Load test" : report.name));
  const int status = report.status();
  std::string verdict(class_of(status));
  verdict.front() = static_cast<char>(verdict.front() - 'a' + 'A');
  const auto start = static_cast<std::time_t>(std::clamp(report.start, 0.0, 1e11));
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}: {1}</title><style>{2}</style>
<header><h1>{0}</h1><p>riposte-sim, {3:%F %T} UTC. {4}</p></header>
<p class="verdict {5}"><b>{1}.</b> <span>{6}</span></p>
<main>{7}{8}</main></html>
)",
      title, verdict, report_style, fmt::gmtime(start), escaped_for_html(printable(report.run_id)),
      class_of(status),
      status == exit_status::done ? "Every threshold holds."
                                  : escaped_for_html(objections(report)) + ".",
      tables_of(report), Charts(report).all());
}

}  // namespace riposte::sim
