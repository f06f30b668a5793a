#include <algorithm>
#include <set>

#include <hwy/targets.h>

#include "broadphase/grid.hpp"
#include "broadphase/pair_tracker.hpp"
#include "geometry/body.hpp"
#include "geometry/stride.hpp"
#include "support/arena.hpp"
#include "support/random_shapes.hpp"

namespace riposte::test {
namespace {

using Ids = std::vector<std::uint32_t>;
using Pairs = std::vector<PairKey>;

template <class Range>
auto sorted(const Range& values) {
  std::vector copy(values.begin(), values.end());
  std::ranges::sort(copy);
  return copy;
}

/// Up to three towns, as much as 2,000 km apart, some of them crowded and some with giants.
struct Towns {
  explicit Towns(Shapes& shapes) {
    for (int town = shapes.between(1, 3); town > 0; --town) {
      const Position center = shapes.near({}, shapes.between(0, 1) * 999'000'000);
      const std::int32_t spread = 1 << shapes.between(9, 17);
      for (int count = shapes.between(0, 120); count > 0; --count) {
        const Body body =
            shapes.body(shapes.near(center, spread), shapes.between(0, 30) == 0 ? 200'000 : 1500);
        const auto bits = [&] { return static_cast<std::uint16_t>(shapes.between(0, 3)); };
        bodies.push_back(body);
        discs.push_back(disc_at(body.at, bounding_radius(body.shape),
                                std::holds_alternative<Box>(body.shape), {bits(), bits()}));
      }
      for (int count = 0; count < 6; ++count)
        areas.push_back(shapes.area(shapes.near(center, spread), 1 << shapes.between(10, 18)));
    }
  }

  [[nodiscard]] Ids query(const Grid& grid, const Area& area, Backdating backdating = {}) const {
    const PlacedArea placed(area);
    SimdBuffer<std::uint32_t> found;
    grid.query(
        placed, backdating, [&](std::uint32_t id) { return placed.judge(bodies[id]).hit; }, found);
    return sorted(found);
  }

  [[nodiscard]] Ids query_each(const Area& area) const {
    Ids found;
    for (std::uint32_t id = 0; id < bodies.size(); ++id) {
      if (judge(area, bodies[id]).hit) found.push_back(id);
    }
    return found;
  }

  [[nodiscard]] Pairs pair_each() const {
    Pairs found;
    for (std::uint32_t i = 0; i < discs.size(); ++i) {
      for (std::uint32_t j = i + 1; j < discs.size(); ++j) {
        const Disc& a = discs[i];
        const Disc& b = discs[j];
        const bool seeks =
            (a.filter.seeks & b.filter.groups) != 0 || (b.filter.seeks & a.filter.groups) != 0;
        if (seeks && std::max(std::abs(a.x - b.x), std::abs(a.z - b.z)) <= a.radius + b.radius)
          found.push_back(pair_key(i, j));
      }
    }
    return found;
  }

  std::vector<Body> bodies;
  std::vector<Disc> discs;
  std::vector<Area> areas;
};

Pairs pairs_of(const Grid& grid) {
  SimdBuffer<PairKey> pairs;
  grid.find_pairs(pairs);
  return sorted(pairs);
}

TEST(Grid, EqualsBruteForce) {
  Grid grid;  // One for all, so that each rebuild follows a different scene.
  std::size_t found = 0;
  for_seeds(300, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    const Towns towns(shapes);
    grid.rebuild(towns.discs);
    RC_ASSERT(pairs_of(grid) == towns.pair_each());
    for (const Area& area : towns.areas) {
      RC_ASSERT(towns.query(grid, area) == towns.query_each(area));
      found += towns.query(grid, area).size();
    }
  });
  EXPECT_GT(found, 10'000);
}

TEST(Grid, EveryInstructionSetEqualsScalar) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for_seeds(100, [](std::uint64_t seed) {
      Shapes shapes(seed);
      const Towns towns(shapes);
      Grid simd(simd_kernels());
      Grid scalar(scalar_kernels());
      simd.rebuild(towns.discs);
      scalar.rebuild(towns.discs);
      RC_ASSERT(pairs_of(simd) == pairs_of(scalar));
      for (const Area& area : towns.areas)
        RC_ASSERT(towns.query(simd, area) == towns.query(scalar, area));
    });
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Single precision cannot tell these apart, so the kernels must hand them to the exact test.
TEST(Grid, EqualsBruteForceWithinMillimetresOfAnEdge) {
  for_seeds(300, [](std::uint64_t seed) {
    Shapes shapes(seed);
    Towns towns(shapes);
    const Area& area = towns.areas.front();
    for (std::size_t i = 0; i < towns.bodies.size(); ++i) {
      Body& body = towns.bodies[i];
      Position inside = area.at;
      Position outside = shapes.near(area.at, 900'000);
      for (int halving = 0; halving < 22; ++halving) {
        body.at = {inside.x + Length((outside.x - inside.x).count / 2), inside.y,
                   inside.z + Length((outside.z - inside.z).count / 2)};
        (judge(area, body).hit ? inside : outside) = body.at;
      }
      towns.discs[i].x = body.at.x.count;
      towns.discs[i].z = body.at.z.count;
    }
    Grid grid;
    grid.rebuild(towns.discs);
    RC_ASSERT(towns.query(grid, area) == towns.query_each(area));
  });
}

TEST(Grid, ABackdatedQueryEqualsBruteForceAtThatTime) {
  std::size_t found = 0;
  for_seeds(300, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    Towns towns(shapes);
    const std::int32_t longest = 1 << shapes.between(1, 16);
    const int parts = shapes.between(1, 255);
    std::vector<Shift> shifts;
    for (Body& body : towns.bodies) {
      const Position from = shapes.near(body.at, longest);
      shifts.push_back(shapes.between(0, 9) == 0 ? Shift::unknown()
                                                 : Shift::between(from, body.at));
      body.at = interpolate({from}, {body.at}, 256 - parts, 256).at;
    }
    for (const Kernels* kernels : {&simd_kernels(), &scalar_kernels()}) {
      Grid grid(*kernels);
      grid.rebuild(towns.discs, {}, shifts);
      for (const Area& area : towns.areas)
        RC_ASSERT(towns.query(grid, area, {parts, (longest * 3 / 2) + 5}) ==
                  towns.query_each(area));
    }
    found += towns.query_each(towns.areas.front()).size();
  });
  EXPECT_GT(found, 1000);
}

TEST(Grid, FindsABossWhateverTheCellSize) {
  for (const std::int32_t others : {1, 300, 2000, 6000}) {
    for (const auto& [z, hit] : {std::pair{13.5, true}, {14.5, false}}) {
      std::vector<Disc> discs(1000, disc_at(at(500, 500), others, false, {}));
      discs.push_back(disc_at(at(0, z), 6000, false, {}));
      Grid grid;
      grid.rebuild(discs);
      const Area circle{Circle{8_m}};
      SimdBuffer<std::uint32_t> found;
      const Body boss{Cylinder{6_m, 9_m}, at(0, z)};
      grid.query(
          PlacedArea(circle), {},
          [&](std::uint32_t id) { return id == 1000 && judge(circle, boss).hit; }, found);
      EXPECT_EQ(sorted(found), hit ? Ids{1000} : Ids{});
    }
  }
}

TEST(PairTracker, ReportsWhatBeganAndWhatEnded) {
  PairTracker tracker;
  std::set<PairKey> before;
  for_seeds(300, [&](std::uint64_t seed) {
    Shapes shapes(seed);
    std::set<PairKey> now;
    const auto id = [&] { return static_cast<std::uint32_t>(shapes.between(0, 40)); };
    for (int count = shapes.between(-50, 900); count > 0; --count) now.insert(pair_key(id(), id()));
    tracker.update(sorted(now));
    Pairs enters;
    Pairs exits;
    std::ranges::set_difference(now, before, std::back_inserter(enters));
    std::ranges::set_difference(before, now, std::back_inserter(exits));
    before = now;
    RC_ASSERT(sorted(tracker.enters()) == enters);
    RC_ASSERT(sorted(tracker.exits()) == exits);
  });
}

}  // namespace
}  // namespace riposte::test
