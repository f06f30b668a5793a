#include "client_sim/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "text/text.hpp"

namespace riposte::sim {
namespace {

constexpr std::uint64_t most_intervals = 900;

std::optional<std::string> difference(const Report& one, const Report& other) {
  if (one.run_id != other.run_id)
    return fmt::format("is of the run {}, not {}", in_quotes(other.run_id), in_quotes(one.run_id));
  if (one.start != other.start) return "has another start time";
  if (one.shard_count != other.shard_count) return "has another number of shards";
  if (one.shape != other.shape || one.thresholds.limits != other.thresholds.limits ||
      one.thresholds.warm_up != other.thresholds.warm_up)
    return "was run to another plan";
  for (const std::uint32_t shard : other.shards) {
    if (one.shards.contains(shard)) return fmt::format("holds shard {} again", shard);
  }
  return std::nullopt;
}

void absorb(const Report& shard, Report& whole) {
  whole.shards.insert(shard.shards.begin(), shard.shards.end());
  whole.clients += shard.clients;
  whole.elapsed = std::max(whole.elapsed, shard.elapsed);
  whole.interrupted |= shard.interrupted;
  whole.timeline.coarsen(shard.timeline.interval_seconds);
  for (std::uint64_t i = 0; const Tally& tally : shard.timeline.intervals)
    whole.timeline.add(i++ * shard.timeline.interval_seconds, tally);
  const std::string source = fmt::format("shard {}: ", fmt::join(shard.shards, ", "));
  for (const std::string& doubt : shard.doubts) whole.doubts.push_back(source + doubt);
  if (shard.interrupted) whole.doubts.push_back(source + "it was interrupted");
}

}  // namespace

void Timeline::add(std::uint64_t second, const Tally& tally) {
  coarsen((second / most_intervals) + 1);
  const std::size_t index = second / interval_seconds;
  intervals.resize(std::max(intervals.size(), index + 1));
  intervals[index] += tally;
}

void Timeline::coarsen(std::uint64_t seconds) {
  for (; interval_seconds < seconds; interval_seconds *= 2) {
    std::vector<Tally> longer((intervals.size() + 1) / 2);
    for (std::size_t i = 0; i < intervals.size(); ++i) longer[i / 2] += intervals[i];
    intervals = std::move(longer);
  }
}

Tally Timeline::total(Seconds from) const {
  Tally sum;
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    if (static_cast<double>(i * interval_seconds) >= from.count()) sum += intervals[i];
  }
  return sum;
}

std::vector<Check> Report::checks() const {
  const Tally all = timeline.total();
  const Tally warm = timeline.total(thresholds.warm_up);
  std::vector<Check> found;
  for (const Measure& measure : measures) {
    const bool whole_run = measure.unit == Measure::Unit::count || measure.name == "join_p99";
    if (const auto limit = thresholds.limits.find(measure.name); limit != thresholds.limits.end())
      found.push_back({&measure, limit->second, measure.of(whole_run ? all : warm)});
  }
  return found;
}

std::uint32_t Report::capacity() const {
  std::uint32_t most = 0;
  for (const Trial& trial : trials) {
    if (trial.status == exit_status::done) most = std::max(most, trial.clients);
  }
  return most;
}

int Report::status() const {
  if (!doubts.empty()) return exit_status::invalid_run;
  return std::ranges::all_of(checks(), &Check::holds) ? exit_status::done
                                                      : exit_status::check_failed;
}

tl::expected<Report, std::string> merge(const std::vector<std::pair<std::string, Report>>& files) {
  const Report& first = files.front().second;
  Report whole{first.name, first.run_id, first.start, first.shape, first.shard_count, {}, true};
  whole.thresholds = first.thresholds;
  for (const auto& [file, shard] : files) {
    if (shard.merged)
      return tl::unexpected(printable(file) + ": is merged already; give the shards' own reports");
    if (const auto why = difference(whole, shard))
      return tl::unexpected(printable(file) + ": " + *why);
    absorb(shard, whole);
  }
  for (std::uint32_t shard = 1; shard <= whole.shard_count; ++shard) {
    if (!whole.shards.contains(shard))
      whole.doubts.push_back(fmt::format("shard {} of {} is missing", shard, whole.shard_count));
  }
  return whole;
}

}  // namespace riposte::sim
