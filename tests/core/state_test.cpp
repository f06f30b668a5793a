// The containers that a world's state is made of, each against a plain model of it.
#include <map>
#include <set>

#include <hwy/targets.h>

#include "base/random.hpp"
#include "base/rounding.hpp"
#include "state/assist_log.hpp"
#include "state/slot_buckets.hpp"
#include "support/arena.hpp"
#include "systems/movement/stride_kernels.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;

Slot draw_slot(Random& random, Slot count) { return static_cast<Slot>(random.next() % count); }

std::vector<Slot> listed(const SlotSet& set) {
  std::vector<Slot> slots;
  for (const Slot slot : set) slots.push_back(slot);
  return slots;
}

TEST(SlotSet, EqualsAnOrderedSet) {
  Random random{1};
  for (const Slot size : {1U, 63U, 64U, 65U, 4096U, 4097U, 20'000U}) {
    SlotSet set;
    set.resize(size);
    std::set<Slot> model;
    for (int change = 0; change < 600; ++change) {
      const Slot slot = change % 50 == 0 ? size - 1 : draw_slot(random, size);
      ASSERT_EQ(set.contains(slot), !model.insert(slot).second);
      set.insert(slot);
      if (const auto next = model.lower_bound(draw_slot(random, size));
          next != model.end() && change % 3 > 0) {
        set.erase(*next);
        model.erase(next);
      }
      ASSERT_THAT(listed(set), ElementsAreArray(model));
    }
    set.clear();
    EXPECT_THAT(listed(set), ElementsAre());
  }
}

TEST(SlotSet, AWalkSeesChangesAheadOfIt) {
  SlotSet set;
  set.resize(10'000);
  for (const Slot slot : {5U, 6U, 9000U}) set.insert(slot);
  std::vector<Slot> seen;
  for (const Slot slot : set) {
    seen.push_back(slot);
    set.erase(slot);
    if (slot != 5) continue;
    set.erase(6);
    for (const Slot added : {2U, 7U, 5000U}) set.insert(added);
  }
  EXPECT_THAT(seen, ElementsAre(5, 7, 5000, 9000));
}

TEST(SlotBuckets, EqualsAStableSort) {
  Random random{2};
  SlotBuckets<std::pair<Slot, int>> buckets;
  for (Slot size = 1; size < 10'000; size *= 3) {
    std::vector<std::pair<Slot, int>> values(random.next() % 300);
    for (int order = 0; auto& value : values) value = {draw_slot(random, size), order++};
    buckets.fill(values, size, [](const auto& value) { return value.first; });
    std::vector<std::pair<Slot, int>> joined;
    for (const Slot slot : buckets.slots())
      joined.insert(joined.end(), buckets[slot].begin(), buckets[slot].end());
    std::ranges::sort(values);
    EXPECT_EQ(joined, values);
    EXPECT_THAT(buckets.all(), ElementsAreArray(values));
  }
}

TEST(ComponentPool, ACopySharesEachValueUntilItIsEdited) {
  ComponentPool<std::vector<int>> pool;
  pool.resize(2);
  pool.edit(0) = {1};
  pool.edit(1) = {2};
  const ComponentPool<std::vector<int>> copy = pool;
  const std::vector<int>& read_early = pool[0];
  pool.edit(0).push_back(3);
  EXPECT_THAT(read_early, ElementsAre(1, 3));
  EXPECT_THAT(copy[0], ElementsAre(1));
  EXPECT_EQ(&copy[1], &std::as_const(pool)[1]);
  EXPECT_GT(pool.revisions()[0], copy.revisions()[0]);
  EXPECT_EQ(pool.revisions()[1], copy.revisions()[1]);
}

using LatestHits = std::map<EntityId, Tick>;

std::vector<Attacker> still_counting(const LatestHits& hits, Tick oldest) {
  std::vector<Attacker> attackers;
  for (const auto& [entity, tick] : hits) {
    if (tick >= oldest) attackers.push_back({entity, tick});
  }
  return attackers;
}

/// Now and then, it is a burst that spans pages. The last victim is hit only at first.
void note_some_hits(Tick now, Random& random, AssistLog& log, std::span<LatestHits> model) {
  const std::array<std::uint64_t, 4> epochs{0, 1ULL << 31U, 7ULL << 32U, UINT64_MAX - 1000};
  const auto victims = static_cast<Slot>(model.size());
  for (auto hits = random.next() % (now.count % 900 == 0 ? 4000 : 4); hits > 0; --hits) {
    const Slot victim = draw_slot(random, now.count < 1000 ? victims : victims - 1);
    const EntityId attacker{epochs.at(random.next() % 4) + 1 + (random.next() % 900)};
    log.note(victim, attacker);
    model[victim][attacker] = now;
  }
}

// The longest windows outlast what the log itself keeps.
TEST(AssistLog, KnowsEachAttackersLatestHitWithinAnyWindow) {
  constexpr Slot victims = 5;
  for (const Tick window : {Tick{0}, Tick{30}, Tick{2048}, Tick{2049}, Tick{3000}}) {
    Random random{3};
    AssistLog log(window);
    log.resize(victims);
    std::array<LatestHits, victims> model;
    std::optional<AssistLog> copy;
    std::vector<Attacker> copied;
    for (Tick now{1}; now.count < 5000; now += Tick{1}) {
      log.begin_tick(now);
      note_some_hits(now, random, log, model);
      if (now.count % 1700 == 0) {
        log.set_attackers(0, {});
        model[0].clear();
      }
      if (now.count % 150 != 0) continue;
      for (Slot victim = 0; victim < victims; ++victim)
        ASSERT_EQ(log.attackers_of(victim), still_counting(model.at(victim), now - window))
            << window << " " << now;
      if (copy) {
        ASSERT_EQ(copy->attackers_of(1), copied);
      }
      copied = copy.emplace(log).attackers_of(1);
    }
  }
}

/// Some stand, and half of the rest walk along an axis.
Heading nth_heading(std::size_t n) {
  if (n % 7 == 0) return {};
  return heading_of(Angle(static_cast<std::int32_t>(n % 2 == 0 ? n * 9000 : n * 37)));
}

TEST(Strides, EveryInstructionSetEqualsScalar) {
  constexpr std::size_t count = 1003;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const int tick_rate : {1, 30, 127, max_tick_rate}) {
      Random random{4};
      std::vector<Heading> headings(count);
      std::vector<Pace> paces(count);
      std::vector<Remainder> remainders(count);
      const auto most = static_cast<std::int32_t>((heading_unit * tick_rate) - 1);
      for (std::size_t i = 0; i < count; ++i) {
        headings[i] = nth_heading(i);
        paces[i] = {std::array{Pace::none, 0, 1'000'000, tick_rate,
                               static_cast<std::int32_t>(random.next() % 9000)}
                        .at(i % 5)};
        remainders[i] = {i % 3 == 0 ? most : -1, i % 3 == 1 ? -most : 1};
      }
      std::vector<Remainder> plain_remainders = remainders;
      std::vector<Displacement> moved(count);
      std::vector<Displacement> plain(count);
      for (int tick = 0; tick < 20; ++tick) {
        simd_strides({headings, paces, remainders, moved, tick_rate});
        scalar_strides({headings, paces, plain_remainders, plain, tick_rate});
        ASSERT_TRUE(moved == plain && remainders == plain_remainders) << tick_rate;
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Rounding, EqualsTheStandardLibrarys) {
  for (const double middle :
       {0.0, 0.5, 1.5, 2.5, 1e9 + 0.5, 0x1p51 + 0.5, 0x1p52 + 1, 1e15, 1e18}) {
    for (const double value :
         {std::nextafter(middle, 0.0), middle, std::nextafter(middle, 1e300)}) {
      EXPECT_EQ(nearest_whole(value), std::llround(value)) << value;
      EXPECT_EQ(nearest_whole(-value), std::llround(-value)) << value;
    }
  }
}

}  // namespace
}  // namespace riposte::test
