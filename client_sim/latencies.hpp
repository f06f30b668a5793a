// A histogram of waiting times, from a microsecond to an hour, true to within 1%.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

namespace riposte::sim {

struct Latencies {
  /// Their edges rise in even ratios. Reports hold their numbers, so they must never change.
  static constexpr int bin_count = 2400;

  void add(std::chrono::nanoseconds time);
  Latencies& operator+=(const Latencies& other);
  /// In milliseconds: the time that this share of the waits did not exceed. Empty if there are
  /// none.
  [[nodiscard]] std::optional<double> quantile(double share) const;

  std::map<int, std::uint64_t> counts;  ///< By bin.
};

}  // namespace riposte::sim
