#include "client_sim/thresholds.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "text/text.hpp"

namespace riposte::sim {
namespace {

template <Latencies Tally::* times, int percent>
std::optional<double> percentile(const Tally& tally) {
  return (tally.*times).quantile(percent / 100.0);
}

std::optional<double> counted(std::uint64_t count) { return static_cast<double>(count); }

/// A number of at least 0, and the unit after it in lower case.
std::optional<std::pair<double, std::string>> number_and_unit(std::string_view text) {
  double number = -1;
  std::string unit(std::from_chars(text.begin(), text.end(), number).ptr, text.end());
  std::erase(unit, ' ');
  if (number < 0 || !std::isfinite(number)) return std::nullopt;
  return std::pair(number, lower_case(unit));
}

}  // namespace

constexpr std::array<Measure, 11> measures{{
    {"cast_p50", Measure::Unit::milliseconds, percentile<&Tally::cast_latency, 50>},
    {"cast_p99", Measure::Unit::milliseconds, percentile<&Tally::cast_latency, 99>},
    {"input_p99", Measure::Unit::milliseconds, percentile<&Tally::input_latency, 99>},
    {"join_p99", Measure::Unit::milliseconds, percentile<&Tally::join_latency, 99>},
    {"tick_p99", Measure::Unit::milliseconds, percentile<&Tally::tick_time, 99>},
    {"confirmed", Measure::Unit::percent, [](const Tally& t) { return t.share_confirmed(); }},
    {"bytes_per_client", Measure::Unit::bytes_per_second,
     [](const Tally& t) { return t.bytes_per_client_second(); }},
    {"errors", Measure::Unit::count, [](const Tally& t) { return counted(t.errors()); }},
    {"honest_flagged", Measure::Unit::count,
     [](const Tally& t) { return counted(t.honest_flagged); }},
    {"cheats_landed", Measure::Unit::count,
     [](const Tally& t) { return counted(t.all_cheats().landed); }},
    {"stuck", Measure::Unit::count, [](const Tally& t) { return counted(t.stuck); }},
}};

std::string Measure::in_words(std::optional<double> value) const {
  if (!value) return "not measured";
  switch (unit) {
    case Unit::milliseconds: return fmt::format("{:.1f} ms", *value);
    case Unit::percent: return fmt::format("{:.2f}%", *value * 100);
    case Unit::bytes_per_second: return fmt::format("{:.1f} kB/s", *value / 1000);
    case Unit::count: break;
  }
  return fmt::format("{:.0f}", *value);
}

tl::expected<double, std::string> Measure::parse(std::string_view text) const {
  if (unit == Unit::percent) return parse_percent(text);
  if (unit == Unit::milliseconds)
    return parse_duration(text).map([](auto time) { return static_cast<double>(time.count()); });
  const auto [number, after] = number_and_unit(text).value_or(std::pair(0.0, "?"));
  if (after.empty()) return number;
  if (unit == Unit::count) return tl::unexpected("must be a number, not " + in_quotes(text));
  if (after == "kb" || after == "kb/s") return number * 1000;
  return tl::unexpected("must be bytes a second, such as \"12kB\", not " + in_quotes(text));
}

tl::expected<double, std::string> parse_percent(std::string_view text) {
  const auto [number, unit] = number_and_unit(text).value_or(std::pair(0.0, "?"));
  if ((unit == "%" || (unit.empty() && number == 0)) && number <= 100) return number / 100;
  return tl::unexpected("must be 0% to 100%, such as \"2%\", not " + in_quotes(text));
}

}  // namespace riposte::sim
