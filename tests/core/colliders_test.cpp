#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

/// The ticks on which that entity was told of an enter (true) or an exit.
std::vector<std::pair<std::int64_t, bool>> contacts_of(EntityId id, const Arena& arena) {
  std::vector<std::pair<std::int64_t, bool>> found;
  for (const auto& [tick, contact] : arena.timed<Contact>()) {
    if (contact.own.entity == id) found.emplace_back(tick, contact.entered);
  }
  return found;
}

TEST(Contacts, EnterAndExitOnceForBothSidesAndRearm) {
  Arena arena;
  const auto a = arena.spawn("crate", at(0, 0));
  const auto b = arena.spawn("crate", at(9, 0));
  arena.run_to(10).order(Teleport{b, {at(1.5, 0)}});
  arena.run_to(21).order(Teleport{b, {at(2.1, 0)}});
  arena.run_to(30).order(Teleport{b, {at(1.5, 0)}}).step(10);
  for (const EntityId side : {a, b}) {
    EXPECT_THAT(contacts_of(side, arena),
                ElementsAre(Pair(10, true), Pair(21, false), Pair(30, true)));
  }
}

TEST(Contacts, EndExactlyOnceHoweverTheyEnd) {
  const EntityId pebble{2};
  for (const Command& end : std::vector<Command>{SwitchCollider{pebble, 0, false}, Despawn{pebble},
                                                 Teleport{pebble, {at(500'000, 0)}}}) {
    Arena arena;
    const auto crate = arena.spawn("crate", at(0, 0));
    ASSERT_EQ(arena.spawn("pebble", at(0, 0)), pebble);
    arena.run_to(5).order(end).step(5);
    for (const EntityId side : {crate, pebble})
      EXPECT_THAT(contacts_of(side, arena), ElementsAre(Pair(2, true), Pair(5, false)));
  }
}

TEST(Contacts, TellANewcomerFromTheOneWhosePlaceItTakes) {
  Arena arena;
  const auto crate = arena.spawn("crate", at(0, 0));
  arena.order(Despawn{arena.spawn("pebble", at(0, 0))}).spawn("pebble", at(0, 0));
  EXPECT_THAT(contacts_of(crate, arena), ElementsAre(Pair(2, true), Pair(3, false), Pair(3, true)));
}

TEST(Contacts, NeedALayerThatOneSideTouches) {
  Arena arena;
  arena.spawn("pebble", at(0, 0));
  arena.spawn("pebble", at(0, 0));
  arena.spawn("dummy", at(0, 0));
  EXPECT_THAT(arena.all<Contact>(), IsEmpty());
}

TEST(Triggers, OnTheMapOnlyReport) {
  Arena arena;
  const auto ogre = arena.spawn("imp", at(98, 0));
  arena.order(Walk{ogre, 90_deg}).run_for(1s);
  EXPECT_THAT(contacts_of(ogre, arena), ElementsAre(Pair(5, true), Pair(12, false)));
  EXPECT_EQ(arena.all<Contact>().front().other, (ColliderId{EntityId::none, 0}));
  EXPECT_THAT(arena.hits(), IsEmpty());
}

class Swings : public ::testing::Test {
 protected:
  Arena arena;
  EntityId knight = arena.spawn("knight", at(0, 0));
};

TEST_F(Swings, DoNotHurtOutsideTheActiveWindow) {
  arena.spawn("dummy", at(0, 1));
  arena.run_for(1s).cast(knight, "slash").step(3);
  EXPECT_THAT(contacts_of(knight, arena), ElementsAre(Pair(2, true)));
  EXPECT_THAT(arena.hits(), IsEmpty());
}

TEST_F(Swings, HitOnceAndStaggerForTheSetTime) {
  const auto dummy = arena.spawn("dummy", at(0, 1));
  arena.cast(knight, "slash").step(4);
  EXPECT_EQ(arena[dummy].health, 80_hp);
  EXPECT_TRUE(arena.step(5)[dummy].staggered);
  EXPECT_FALSE(arena.step()[dummy].staggered);
  EXPECT_THAT(arena.run_for(1s).hits(), ElementsAre(HitOn(dummy, 20)));
}

TEST_F(Swings, DoNotHurtTheGuarding) {
  const auto rival = arena.spawn("knight", at(0, 1), TeamId::none, 180_deg);
  arena.order(Guard{rival}).cast(knight, "slash").step(4);
  ASSERT_THAT(arena.hits(), ElementsAre(HitOn(rival, 0)));
  EXPECT_EQ(arena.hits()[0].outcome, Outcome::guarded);
  EXPECT_FALSE(arena[rival].staggered);
}

TEST_F(Swings, PassThroughTheDead) {
  const auto dummy = arena.spawn("dummy", at(0, 1));
  for (int i = 0; i < 6; ++i) arena.cast(knight, "slash").run_for(1s);
  EXPECT_EQ(arena[dummy].health, 0_hp);
  EXPECT_EQ(arena.hits().size(), 5);
}

TEST_F(Swings, HitEachVictimOnceHoweverOftenTheyTouchIt) {
  const auto ogre = arena.spawn("ogre", at(0, 1.5));
  const auto dummy = arena.spawn("dummy", at(1.5, 0));
  arena.cast(knight, "slash")
      .step(5)
      .order(Face{knight, 90_deg})
      .step(2)
      .order(Face{knight, 0_deg})
      .run_for(1s);
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(ogre, 20), HitOn(dummy, 20)));
}

TEST_F(Swings, CanRehitOnEachNewContact) {
  const auto ogre = arena.spawn("ogre", at(0, 1.5));
  arena.cast(knight, "grind")
      .step(5)
      .order(Face{knight, 90_deg})
      .step(2)
      .order(Face{knight, 0_deg})
      .run_for(1s);
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(ogre, 1), HitOn(ogre, 1)));
}

TEST_F(Swings, NeedTheirHitboxSwitchedOn) {
  arena.spawn("dummy", at(0, 1));
  EXPECT_THAT(
      arena.order(SwitchCollider{knight, 1, false}).cast(knight, "slash").run_for(1s).hits(),
      IsEmpty());
}

TEST_F(Swings, DoNotTunnel) {
  const auto wasp = arena.spawn("wasp", at(50, 0));
  const auto dummy = arena.spawn("dummy", at(50, 1));
  arena.cast(wasp, "sting").step().order(Walk{wasp, 0_deg}).step();
  EXPECT_EQ(arena[wasp].pose.at, at(50, 2));
  EXPECT_THAT(arena.run_for(1s).hits(), ElementsAre(HitOn(dummy, 7)));
}

TEST_F(Swings, SweepTheWholeArcOfATurn) {
  const auto midway = arena.spawn("dummy", at(1.56, 0.9));
  arena.spawn("dummy", at(-1.56, -0.9));
  arena.cast(knight, "slash").step(4).order(Face{knight, 120_deg}).run_for(1s);
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(midway, 20)));
}

TEST_F(Swings, DoNotSweepAcrossATeleport) {
  arena.spawn("dummy", at(0, 5));
  arena.cast(knight, "slash").step(5).order(Teleport{knight, {at(0, 10)}}).run_for(1s);
  EXPECT_THAT(arena.hits(), IsEmpty());
}

}  // namespace
}  // namespace riposte::test
