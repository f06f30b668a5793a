#include "support/arena.hpp"
#include "support/random_shapes.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Movement, CoversTheArchetypesSpeedInAnyDirection) {
  Arena arena;
  const auto knight = arena.spawn("knight", at(0, 0));
  arena.order(Walk{knight, 30_deg}).run_for(100s).order(Walk{knight}).run_for(1s);
  EXPECT_NEAR(arena[knight].pose.at.x.count, 300'000, 1);
  EXPECT_NEAR(arena[knight].pose.at.z.count, 519'615, 1);
}

TEST(Movement, IsNoFasterForMoreInputs) {
  Arena arena;
  const auto knight = arena.spawn("knight", at(0, 0));
  for (int i = 0; i < 50; ++i) arena.order(Walk{knight, 0_deg});
  EXPECT_EQ(arena.step()[knight].pose.at, at(0, 0.2));
}

TEST(Movement, StopsAtTheEdgeOfTheWorld) {
  Arena arena;
  const auto wasp = arena.spawn("wasp", at(999'999, 0));
  EXPECT_EQ(arena.order(Walk{wasp, 90_deg}).run_for(1s)[wasp].pose.at, at(1'000'000, 0));
}

TEST(Commands, ThatMakeNoSenseAreRefused) {
  Arena arena;
  const auto dummy = arena.spawn("dummy", at(0, 0));
  arena.order(Spawn{ArchetypeId{99}})
      .order(Spawn{{}, TeamId{3}})
      .order(Spawn{{}, {}, Pose{at(0, -1'000'001)}});
  arena.order(Teleport{dummy, {at(1'000'001, 0)}})
      .order(SwitchCollider{dummy, 1})
      .order(Guard{dummy})
      .order(Despawn{EntityId{9}});
  using enum Refusal;
  EXPECT_THAT(arena.step().refusals(),
              ElementsAre(unknown_archetype, unknown_team, out_of_world, out_of_world,
                          unknown_collider, cannot_guard, unknown_entity));
}

TEST(Ids, AreNeverReused) {
  Arena arena;
  const auto first = arena.spawn("dummy", at(0, 0));
  arena.order(Despawn{first}).step(5);
  EXPECT_NE(arena.spawn("dummy", at(0, 0)), first);
  EXPECT_FALSE(arena.world().find(first));
}

TEST(Queries, SeeAMomentBetweenTwoTicks) {
  Arena arena;
  const auto imp = arena.spawn("imp", at(-0.3, 3));
  arena.run_to(100).order(Walk{imp, 90_deg}).step(5);
  const Area spot{Circle{0.1_m}, at(0.15, 3)};
  EXPECT_THAT(arena.world().query(spot, {Tick{100}, 128}).value(), ElementsAre(imp));
  EXPECT_THAT(arena.world().query(spot, {Tick{100}}).value(), IsEmpty());
  EXPECT_THAT(arena.world().query(spot, {Tick{101}}).value(), IsEmpty());
}

TEST(Queries, LeaveOutWhoeverHasDiedSince) {
  Arena arena;
  const auto imp = arena.spawn("imp", at(0, 1));
  const auto knight = arena.spawn("knight", at(0, 0));
  const Area spot{Circle{0.1_m}, at(0, 1)};
  EXPECT_THAT(arena.run_to(100).world().query(spot, {Tick{99}}).value(), ElementsAre(imp));
  arena.cast(knight, "jab").step(4);
  ASSERT_EQ(arena.timed<Respawned>().at(0).first, 101);
  EXPECT_THAT(arena.world().query(spot, {Tick{99}}).value(), IsEmpty());
  EXPECT_THAT(arena.world().query(spot, {Tick{101}}).value(), ElementsAre(imp));
}

TEST(Queries, RefuseABadAreaOrAMomentOutsideTheHistory) {
  Arena arena;
  const World& world = arena.step(100).world();
  EXPECT_EQ(world.query({Circle{1_m}, at(0, 1'000'001)}, {Tick{100}}).error().field, "at");
  EXPECT_EQ(world.query({Circle{1_m}}, {Tick{100}, 1}).error().field, "moment");
  EXPECT_EQ(world.query({Circle{1_m}}, {Tick{83}, 255}).error().field, "moment");
  EXPECT_TRUE(world.query({Circle{1_m}}, {Tick{84}}));
}

TEST(Checkpoints, RestoredMidFightRunOnAlike) {
  std::size_t hits = 0;
  for_seeds(20, [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    World original = World::create(duel(), {seed}).value();
    for (auto tick = 40 + (seed % 60); tick > 0; --tick)
      original.step(random_commands(original, 40, random));
    const Checkpoint midway = original.save();
    World restored(midway);
    const Moment past{original.tick() - Tick{3}, 77};
    RC_ASSERT(restored.query({Circle{6_m}}, past).value() ==
              original.query({Circle{6_m}}, past).value());
    for (int tick = 0; tick < 100; ++tick) {
      const std::vector<Command> commands = random_commands(original, 40, random);
      const Events& events = original.step(commands);
      RC_ASSERT(restored.step(commands) == events);
      for (const Event& event : events) hits += std::holds_alternative<Hit>(event) ? 1U : 0U;
    }
    RC_ASSERT(restored.save() == original.save());
    RC_ASSERT(restored.save() != midway);
  });
  EXPECT_GT(hits, 500);
}

}  // namespace
}  // namespace riposte::test
