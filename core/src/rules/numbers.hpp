// Works out a skill's formulas for one rank, caster and target.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <type_traits>

#include "base/rounding.hpp"
#include "riposte/game.hpp"

namespace riposte {

// Together these keep every coordinate, and every difference of two, within 32 bits.
inline constexpr Length max_reach = 10'000_m;
inline constexpr Speed max_speed{1'000'000};
inline constexpr Speed max_projectile_speed{1'000'000'000};
inline constexpr Health max_health{1'000'000'000'000'000};
inline constexpr Duration max_duration = std::chrono::days(365);
inline constexpr int max_count = 10'000;
inline constexpr double max_number = 1e12;
/// No time in a world's state is later. JSON and JavaScript hold it exactly.
inline constexpr Tick last_tick{std::int64_t{1} << 50U};
/// But for the end of a status that was extended under rules version 1.
inline constexpr Tick last_unbounded_tick{std::int64_t{1} << 62U};

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

/// The nearest whole number from 0 to `most`.
template <class Rep>
Rep rounded(double value, Rep most) {
  return static_cast<Rep>(
      nearest_whole(value > 0 ? std::min(value, static_cast<double>(most)) : 0));
}

/// By dimension. Those that an area does not scale are 0.
using Sizes = std::array<std::int32_t, 6>;

/// Fractions of a tick are counted in these.
inline constexpr std::int64_t millionths = 1'000'000;

/// A time that comes again and again, so that its rounding must not add up.
struct Period {
  Tick ticks;
  std::int32_t excess = 0;  ///< Of its exact length over that, in millionths of a tick.
};

/// The nearest whole number of ticks to that many millionths. A half rounds up.
constexpr Tick whole_ticks(std::int64_t parts) {
  const std::int64_t raised = parts + (millionths / 2);
  return Tick((raised / millionths) - (raised % millionths < 0 ? 1 : 0));
}

/// How long it lasts this time. `owed` keeps what rounding has left over, from one to the next.
constexpr Tick take_period(Period period, std::int32_t& owed) {
  const Tick shift = whole_ticks(std::int64_t{owed} + period.excess);
  owed += period.excess - static_cast<std::int32_t>(shift.count * millionths);
  return period.ticks + shift;
}

struct HitCause;
struct Numbers;

/// Works out the expressions of a game's scripts.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  /// One that fails is 0.
  [[nodiscard]] virtual double evaluate(ExpressionId expression, const Numbers& numbers) const = 0;
};

/// Whom an expression is about. With no evaluator, each is 0.
struct Subjects {
  const Evaluator* evaluator = nullptr;
  EntityId caster{};
  EntityId target{};
  std::uint32_t cast = 0;  ///< Its record's serial number.
  const HitCause* hit = nullptr;
};

struct Numbers {
  const Game& game;
  int rank = 1;
  std::span<const double> caster;
  std::span<const double> target;  ///< Its ratios count for nothing if it is empty.
  double pace = 1;                 ///< Divides every time.
  Subjects subjects;

  [[nodiscard]] bool holds(Predicate predicate) const {
    return !predicate || value_of(*predicate) != 0;
  }
  /// The same numbers, whose expressions have that target.
  [[nodiscard]] Numbers aimed_at(EntityId unit) const {
    Numbers numbers = *this;
    numbers.subjects.target = unit;
    return numbers;
  }

  [[nodiscard]] double exactly(const Formula& formula) const {
    const double base = at_rank(formula.base);
    return formula.ratios.empty() ? base : with_ratios(base, formula.ratios);
  }

  double operator()(const Scaled<double>& number) const {
    return std::clamp(exactly(number), -max_number, max_number);
  }
  int operator()(const Scaled<int>& count) const { return rounded(exactly(count), max_count); }
  Length operator()(const Scaled<Length>& length) const {
    return Length(rounded(exactly(length), max_reach.count));
  }
  Speed operator()(const Scaled<Speed>& speed) const {
    return Speed(rounded(exactly(speed), max_projectile_speed.count));
  }
  Angle operator()(const Scaled<Angle>& angle) const {
    return Angle(rounded(exactly(angle), full_turn.count));
  }
  Health operator()(const Scaled<Health>& health) const {
    return Health(rounded(exactly(health), max_health.count));
  }
  Tick operator()(const Scaled<Duration>& time) const {
    return game.ticks(Duration(rounded(exactly(time) / pace, max_duration.count())));
  }
  Sizes operator()(const ScaledArea& area) const;
  [[nodiscard]] Period period(const Scaled<Duration>& time) const;

 private:
  [[nodiscard]] double value_of(ExpressionId expression) const {
    return subjects.evaluator != nullptr ? subjects.evaluator->evaluate(expression, *this) : 0;
  }
  [[nodiscard]] double with_ratios(double base, std::span<const Ratio> ratios) const;
  [[nodiscard]] double at_rank(const ByRank& values) const {
    return values.empty() ? 0 : values[std::min(index_of(std::max(rank, 1)), values.size()) - 1];
  }
};

/// Whether it is 0 at every rank, whatever the attributes.
bool is_zero(const Formula& formula);
inline bool reads_target(const Formula& formula) {
  return !formula.ratios.empty() && std::ranges::any_of(formula.ratios, [](const Ratio& ratio) {
    return ratio.of_target || ratio.expression;
  });
}

/// The area with those sizes, even if they make no sense.
Area resized(const ScaledArea& area, const Sizes& sizes);
/// The area with the nearest sizes that make sense. It is either the original or `storage`.
const Area& sized(const ScaledArea& area, const Sizes& sizes, Area& storage);

/// The area with a cast's pitch added to its own. It is either the original or `storage`.
inline const Area& pitched(const Area& area, Angle pitch, Area& storage) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it spares a copy
  if (pitch == Angle{}) return area;
  const Angle most = std::holds_alternative<Ray>(area.shape) ? 90_deg : 89_deg;
  if (&area != &storage) storage = area;
  storage.pitch = std::clamp(storage.pitch + pitch, -most, most);
  return storage;
}

std::vector<double> usual_attributes(const Game& game);
/// Those with which an entity of that archetype starts, by id.
void fill_base_attributes(const Archetype& archetype, std::span<const double> usual,
                          std::vector<double>& base);

}  // namespace riposte
