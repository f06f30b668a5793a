#include "script/portable_math.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace riposte::script {
namespace {

using std::numbers::ln2;
using std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// x + x^3 / 3 + x^5 / 5 and so on, or with signs that alternate. |x| must be under 0.2.
double odd_series(double x, double sign) {
  double sum = 0;
  for (int n = 25; n >= 1; n -= 2) sum = (1.0 / n) + (sign * x * x * sum);
  return x * sum;
}

/// Of any angle, by the Taylor series of the sine or the cosine of the nearest within an eighth
/// turn.
double sine_after(double radians, int quarter_turns) {
  if (!std::isfinite(radians)) return not_a_number;
  const double turn = std::fmod(radians, 2 * pi);
  const double quarters = std::round(turn / (pi / 2));
  const double x = turn - (quarters * (pi / 2));
  const int quarter = (static_cast<int>(quarters) + quarter_turns + 8) % 4;
  const bool cosine = quarter % 2 == 1;
  double sum = 1;
  for (int n = cosine ? 18 : 19; n >= 2; n -= 2) sum = 1 - (x * x * sum / (n * (n - 1)));
  return (quarter < 2 ? 1 : -1) * (cosine ? sum : x * sum);
}

}  // namespace

double portable_sin(double radians) { return sine_after(radians, 0); }
double portable_cos(double radians) { return sine_after(radians, 1); }

double portable_atan(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const bool steep = std::abs(y) > std::abs(x);
  double slope = steep ? std::abs(x / y) : std::abs(y / x);
  for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + (slope * slope));
  double angle = 4 * odd_series(slope, -1);
  if (steep) angle = (pi / 2) - angle;
  return std::copysign(x < 0 ? pi - angle : angle, y);
}

double portable_exp(double x) {
  if (std::isnan(x)) return x;
  if (std::abs(x) > 750) return x > 0 ? infinity : 0;
  const double doublings = std::round(x / ln2);
  const double rest = x - (doublings * ln2);
  double sum = 1;
  for (int n = 16; n >= 1; --n) sum = 1 + (rest * sum / n);
  return std::ldexp(sum, static_cast<int>(doublings));
}

double portable_log(double x) {
  if (x == 0 || x == infinity) return x == 0 ? -infinity : x;
  if (!(x > 0)) return not_a_number;
  int doublings = 0;
  double share = std::frexp(x, &doublings);
  if (share < 1 / std::numbers::sqrt2) {
    share *= 2;
    --doublings;
  }
  return (doublings * ln2) + (2 * odd_series((share - 1) / (share + 1), 1));
}

double portable_pow(double base, double exponent) {
  if (exponent == 0.5) return std::sqrt(base);
  const bool whole = exponent == std::floor(exponent);
  if (whole && std::abs(exponent) <= 1024) {
    double power = 1;
    for (auto bits = static_cast<unsigned>(std::abs(exponent)); bits != 0;
         bits >>= 1U, base *= base) {
      if ((bits & 1U) != 0) power *= base;
    }
    return exponent < 0 ? 1 / power : power;
  }
  if (base < 0 && whole)
    return (std::fmod(exponent, 2) == 0 ? 1 : -1) * portable_pow(-base, exponent);
  return base == 1 ? 1 : portable_exp(exponent * portable_log(base));
}

}  // namespace riposte::script
