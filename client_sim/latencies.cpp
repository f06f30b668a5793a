#include "client_sim/latencies.hpp"

#include <algorithm>

#include <boost/histogram/axis/regular.hpp>

namespace riposte::sim {
namespace {

const auto& milliseconds() {
  namespace axis = boost::histogram::axis;
  static const axis::regular<double, axis::transform::log> bins{Latencies::bin_count, 1e-3, 3.6e6};
  return bins;
}

}  // namespace

void Latencies::add(std::chrono::nanoseconds time) {
  const double waited = std::max(std::chrono::duration<double, std::milli>(time).count(), 1e-3);
  ++counts[std::clamp<int>(milliseconds().index(waited), 0, bin_count - 1)];
}

Latencies& Latencies::operator+=(const Latencies& other) {
  for (const auto& [bin, count] : other.counts) counts[bin] += count;
  return *this;
}

std::optional<double> Latencies::quantile(double share) const {
  double total = 0;
  for (const auto& [bin, count] : counts) total += static_cast<double>(count);
  double passed = 0;
  for (const auto& [bin, count] : counts) {
    passed += static_cast<double>(count);
    if (passed > 0 && passed >= share * total) return milliseconds().value(bin + 0.5);
  }
  return std::nullopt;
}

}  // namespace riposte::sim
