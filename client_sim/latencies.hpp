// A histogram of waiting times, from a microsecond to an hour, true to within 1%.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

namespace riposte::sim {

class Latencies {
 public:
  Latencies();
  Latencies(const Latencies&) = delete;
  Latencies& operator=(const Latencies&) = delete;
  ~Latencies();

  void add(std::chrono::nanoseconds time);
  /// In milliseconds: the time that this share of the waits did not exceed. Empty if there are
  /// none.
  [[nodiscard]] std::optional<double> quantile(double share) const;

 private:
  struct Bins;
  std::unique_ptr<Bins> bins_;
};

}  // namespace riposte::sim
