// What a run must meet in order to pass.
#pragma once

#include <array>
#include <string_view>

#include <tl/expected.hpp>

#include "client_sim/tally.hpp"

namespace riposte::sim {

/// One figure that can be held to a limit.
struct Measure {
  enum class Unit : std::uint8_t { milliseconds, percent, bytes_per_second, count };

  std::string_view name;
  Unit unit{};
  std::optional<double> (*of)(const Tally&) = nullptr;

  /// Only a share is better when it is higher.
  [[nodiscard]] bool is_least() const { return unit == Unit::percent; }
  [[nodiscard]] std::string in_words(std::optional<double> value) const;
  /// Such as "100ms", "99%", "12kB" or "0". An error reads on from its name.
  [[nodiscard]] tl::expected<double, std::string> parse(std::string_view text) const;
};

extern const std::array<Measure, 11> measures;

struct Thresholds {
  /// By the measures' names.
  std::map<std::string, double, std::less<>> limits{
      {"errors", 0}, {"honest_flagged", 0}, {"cheats_landed", 0}};
  /// Until then, only what is counted is held to its limit.
  std::chrono::milliseconds warm_up{};
  /// A tester that sends over 1% of its messages later than this is the bottleneck.
  std::chrono::milliseconds max_send_delay{100};
};

/// From 0 to 1. An error reads on from a field's name.
tl::expected<double, std::string> parse_percent(std::string_view text);

}  // namespace riposte::sim
