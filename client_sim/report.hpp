// A run as a whole: its tallies over time, and the verdict on them.
#pragma once

#include <set>
#include <vector>

#include "client_sim/thresholds.hpp"

namespace riposte::sim {

/// One tally for each interval. They grow longer as a run does, so that their number is bounded.
struct Timeline {
  void add(std::uint64_t second, const Tally& tally);
  /// Of those that start at or after that time.
  [[nodiscard]] Tally total(Seconds from = {}) const;
  /// To intervals of at least that length.
  void coarsen(std::uint64_t seconds);

  std::uint64_t interval_seconds = 1;
  std::vector<Tally> intervals;
};

struct Check {
  const Measure* measure = nullptr;
  double limit = 0;
  std::optional<double> value;

  /// One that could not be measured fails.
  [[nodiscard]] bool holds() const {
    return value && (measure->is_least() ? *value >= limit : *value <= limit);
  }
};

/// One run in a search for the capacity.
struct Trial {
  std::uint32_t clients = 0;
  int status = 0;
  std::string why;  ///< Unless it passed.
};

struct Report {
  std::string name;
  std::string run_id;
  double start = 0;   ///< In seconds since 1970.
  std::string shape;  ///< Of the plan. Shards of one run have the same.
  std::uint32_t shard_count = 1;
  std::set<std::uint32_t> shards;  ///< Those that it covers, from 1.
  bool merged = false;

  std::uint64_t clients = 0;
  Seconds elapsed{};
  bool interrupted = false;
  Thresholds thresholds;
  Timeline timeline;
  std::vector<std::string> doubts;  ///< Why it proves nothing, if it does not.
  std::vector<Trial> trials;

  [[nodiscard]] std::vector<Check> checks() const;
  /// The most clients of any trial that passed.
  [[nodiscard]] std::uint32_t capacity() const;
  /// For the process to exit with.
  [[nodiscard]] int status() const;
};

/// Fails if they are not of one run. A shard that is missing makes the whole invalid.
tl::expected<Report, std::string> merge(const std::vector<std::pair<std::string, Report>>& files);

}  // namespace riposte::sim
