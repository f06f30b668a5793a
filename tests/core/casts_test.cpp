#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

class Casts : public ::testing::Test {
 protected:
  Arena arena;
  EntityId knight = arena.spawn("knight", at(0, 0), red);
};

TEST_F(Casts, StrikeTheEnemiesInTheAreaAfterTheWindup) {
  const auto enemy = arena.spawn("dummy", at(4, 0), blue);
  arena.spawn("dummy", at(3, 0), red);
  arena.spawn("dummy", at(0, 3), blue);
  arena.run_to(10).cast(knight, "cleave", 90_deg).run_for(1s);
  EXPECT_THAT(arena.timed<Hit>(), ElementsAre(Pair(16, HitOn(enemy, 25))));
}

TEST(AttackOrders, PassOverABarredSkill) {
  Arena arena(game_of(R"(
    archetype.squire = { health = 9, body.shape = "point", skills = ["sword", "fist"] }
    skill.sword = { aim = "unit", attack = true, range = 2, cooldown = "1s", damage = 5 }
    skill.fist = { aim = "unit", attack = true, range = 2, cooldown = "1s", damage = 1 }
  )"));
  const auto ann = arena.spawn("squire", at(0, 0));
  const auto bob = arena.spawn("squire", at(0, 1));
  arena.order(SetSkill{ann, SkillId{0}, 0}).order(Attack{ann, bob}).step(2);
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(bob, 1)));
}

TEST_F(Casts, CanBeForAlliesAndSelf) {
  const auto ally = arena.spawn("dummy", at(3, 0), red);
  arena.spawn("dummy", at(0, 3), blue);
  EXPECT_THAT(arena.cast(knight, "bless").step().hits(),
              UnorderedElementsAre(HitOn(knight, 0), HitOn(ally, 0)));
}

TEST_F(Casts, CanBeLimitedToLayers) {
  const auto bat = arena.spawn("bat", at(3, 0));
  arena.spawn("dummy", at(0, 3));
  EXPECT_THAT(arena.cast(knight, "flak").step().hits(), ElementsAre(HitOn(bat, 3)));
}

TEST_F(Casts, HitAVictimOfManyHurtboxesOnce) {
  const auto ogre = arena.spawn("ogre", at(0, 1));
  EXPECT_THAT(arena.cast(knight, "jab").step().hits(), ElementsAre(HitOn(ogre, 15)));
}

TEST_F(Casts, ReachAPointOrAUnitExactlyInRange) {
  const auto dummy = arena.spawn("dummy", at(0, 10.4));
  arena.cast(knight, "meteor", at(0, 10)).step().cast(knight, "smite", dummy).step();
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(dummy, 40), HitOn(dummy, 10)));

  arena.order(Teleport{dummy, {at(0, 10.401)}})
      .cast(knight, "smite", dummy)
      .cast(knight, "meteor", at(0, 10.001))
      .step();
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::out_of_range, Refusal::out_of_range));
}

TEST_F(Casts, AreRefusedUntilTheCasterIsFreeAndTheCooldownIsOver) {
  arena.run_to(10).cast(knight, "cleave").run_to(18).cast(knight, "jab").step().cast(knight, "jab");
  arena.run_to(54).cast(knight, "cleave").step().cast(knight, "cleave").step();
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::busy, Refusal::cooldown));
  EXPECT_THAT(arena.all<CastStarted>(), SizeIs(3));
}

TEST_F(Casts, AreRefusedForANamedReason) {
  const auto ally = arena.spawn("dummy", at(5, 0), red);
  arena.cast(EntityId{99}, "jab").cast(knight, "sting").order(Cast{knight, SkillId{9999}});
  arena.cast(knight, "meteor").cast(knight, "jab", ally).cast(knight, "meteor", at(2'000'000, 0));
  arena.cast(knight, "smite", EntityId{99}).cast(knight, "smite", ally).step();
  arena.order(Guard{knight}).cast(knight, "jab").step();
  using enum Refusal;
  EXPECT_THAT(arena.refusals(),
              ElementsAre(unknown_entity, unknown_skill, unknown_skill, wrong_aim, wrong_aim,
                          out_of_world, no_target, wrong_target, guarding));
}

TEST_F(Casts, AreInterruptedByAStaggerWhichAlsoStopsWalking) {
  const auto rival = arena.spawn("knight", at(0, 1), blue);
  arena.cast(knight, "cleave").step().cast(rival, "smash").step();
  arena.order(Walk{knight, 90_deg}).cast(knight, "jab").step(15);
  EXPECT_THAT(arena.all<CastInterrupted>(), SizeIs(1));
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::staggered));
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(knight, 5)));
  EXPECT_EQ(arena[knight].pose.at, at(0, 0));
  EXPECT_EQ(arena.step()[knight].pose.at, at(0.2, 0));
}

TEST(Death, HasOneKiller) {
  Arena arena;
  const auto imp = arena.spawn("imp", at(0, 0));
  const auto far = arena.spawn("knight", at(0, 1.5), red);
  const auto near = arena.spawn("knight", at(1, 0), red);
  arena.cast(far, "jab").cast(near, "jab").step();
  ASSERT_THAT(arena.all<Died>(), SizeIs(1));
  EXPECT_EQ(arena.all<Died>()[0].killer, near);
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(imp, 10), HitOn(imp, 0)));
}

TEST(Death, ComesToBothWhenLethalBlowsTrade) {
  for (const bool first_casts_first : {true, false}) {
    Arena arena;
    const auto a = arena.spawn("imp", at(0, 0));
    const auto b = arena.spawn("imp", at(1, 0));
    arena.cast(first_casts_first ? a : b, "jab").cast(first_casts_first ? b : a, "jab").step();
    EXPECT_EQ(arena[a].health, 0_hp);
    EXPECT_EQ(arena[b].health, 0_hp);
  }
}

TEST(Death, GoesToEitherOfTwoEqualBlowsByLot) {
  int first_joined = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Arena arena(duel(), seed);
    const auto a = arena.spawn("knight", at(-1, 0), red);
    const auto b = arena.spawn("knight", at(1, 0), red);
    arena.spawn("imp", at(0, 0));
    first_joined +=
        arena.cast(a, "jab").cast(b, "jab").step().all<Died>().at(0).killer == a ? 1 : 0;
  }
  EXPECT_NEAR(first_joined, 100, 25);
}

TEST(Death, LastsUntilTheRespawnWhichRestoresHealthAndPlace) {
  Arena arena;
  const auto victim = arena.spawn("knight", at(0, 5));
  const auto killer = arena.spawn("knight", at(0, 0));
  arena.order(Teleport{victim, {at(0, 8)}}).run_to(10);
  for (int i = 0; i < 3; ++i) arena.cast(killer, "meteor", at(0, 8)).step();
  arena.cast(victim, "jab").run_to(42);
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::dead));
  EXPECT_THAT(arena.all<Respawned>(), IsEmpty());
  EXPECT_EQ(arena.step()[victim].health, 100_hp);
  EXPECT_EQ(arena[victim].pose.at, at(0, 5));
}

}  // namespace
}  // namespace riposte::test
