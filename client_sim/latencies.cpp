#include "client_sim/latencies.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <boost/histogram/axis/regular.hpp>

namespace riposte::sim {
namespace {

namespace axis = boost::histogram::axis;

constexpr unsigned bin_count = 2400;

}  // namespace

struct Latencies::Bins {
  axis::regular<double, axis::transform::log> milliseconds{bin_count, 1e-3, 3.6e6};
  std::vector<std::uint64_t> counts = std::vector<std::uint64_t>(bin_count);
};

Latencies::Latencies() : bins_(std::make_unique<Bins>()) {}
Latencies::~Latencies() = default;

void Latencies::add(std::chrono::nanoseconds time) {
  const double waited = std::max(std::chrono::duration<double, std::milli>(time).count(), 1e-3);
  const int bin = std::clamp<int>(bins_->milliseconds.index(waited), 0, bin_count - 1);
  ++bins_->counts[static_cast<std::size_t>(bin)];
}

std::optional<double> Latencies::quantile(double share) const {
  const auto total = static_cast<double>(std::reduce(bins_->counts.begin(), bins_->counts.end()));
  std::uint64_t passed = 0;
  for (unsigned bin = 0; bin < bin_count; ++bin) {
    passed += bins_->counts[bin];
    if (passed > 0 && static_cast<double>(passed) >= share * total)
      return bins_->milliseconds.value(bin + 0.5);
  }
  return std::nullopt;
}

}  // namespace riposte::sim
