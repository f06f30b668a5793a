// Seeded areas and bodies, and the running of properties over them.
#pragma once

#include <cstdint>
#include <functional>
#include <random>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "riposte/geometry.hpp"

namespace riposte::test {

class Shapes {
 public:
  explicit Shapes(std::uint64_t seed) : random_(seed) {}

  std::int32_t between(std::int32_t low, std::int32_t high) {
    return static_cast<std::int32_t>(
        low + static_cast<std::int64_t>(random_() %
                                        static_cast<std::uint64_t>(std::int64_t{high} - low + 1)));
  }
  Length length(std::int32_t most) { return Length(between(1, most)); }
  /// Often a quarter turn, where ties are.
  Angle yaw() {
    return Angle(between(0, 1) == 0 ? between(-4, 4) * 9000 : between(-72'000, 72'000));
  }
  Position near(Position center, std::int32_t range) {
    return {center.x + Length(between(-range, range)), center.y + Length(between(-1500, 1500)),
            center.z + Length(between(-range, range))};
  }

  Area area(Position at, std::int32_t size) {
    const Length outer = length(size);
    const Length inner(between(0, 1) * between(0, outer.count - 1));
    const Length half((outer.count / 2) + 1);
    const std::array<AreaShape, 6> shapes{Circle{outer, inner},
                                          Sector{outer, Angle(between(1, 36'000)), inner},
                                          Triangle{outer, Angle(between(1, 17'999))},
                                          Rect{outer, length(size)},
                                          Capsule{outer, length(size)},
                                          Polygon{{{{}, -length(size)},
                                                   {outer, outer + half},
                                                   {{}, half},
                                                   {-length(size), outer + half}}}};
    Area area{shapes.at(static_cast<std::size_t>(between(0, 5))), at, yaw()};
    if (between(0, 3) == 0) area.height = HeightBand{-length(1000), length(1000)};
    if (between(0, 7) == 0) area.pitch = Angle(between(-4500, 4500));
    if (between(0, 3) == 0) area.test = HitTest::center;
    return area;
  }

  Body body(Position at, std::int32_t size) {
    const std::array<BodyShape, 3> shapes{Point{}, Cylinder{length(size), length(2000)},
                                          Box{length(size), length(2000), length(size)}};
    return {shapes.at(static_cast<std::size_t>(between(0, 2))), at, yaw()};
  }

 private:
  std::mt19937_64 random_;
};

/// Checks a property on that many seeds, which are the same on every run.
inline void for_seeds(int count, const std::function<void(std::uint64_t seed)>& property) {
  const rc::detail::TestParams params{.seed = 1, .maxSuccess = count, .disableShrinking = true};
  const auto result = rc::detail::checkTestable(
      [&] { property(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())); },
      rc::detail::TestMetadata{}, params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace riposte::test
