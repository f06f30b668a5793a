#include "riposte/prediction.hpp"
#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::shared_ptr<const Game> range_with(const std::string& settings) {
  return game_of(settings + R"(
    skill.spot = { aim = "point", range = 9, area = { shape = "circle", radius = 0.1 }, damage = 1 }
    skill.slow = { aim = "point", range = 9, windup = "100ms", area = { shape = "circle", radius = 0.1 }, damage = 1 }
    skill.late = { aim = "point", range = 9, delay = "100ms", area = { shape = "circle", radius = 0.1 }, damage = 1 }
    skill.exact = { aim = "point", range = 9, max_rewind = 0, area = { shape = "circle", radius = 0.1 }, damage = 1 }
    skill.poke = { aim = "unit", range = 3.1, damage = 1 }
    skill.thrust = { hitboxes = "spear", active = "33ms", damage = 1 }
    skill.shot = { projectile = { speed = 30, range = 9, radius = 0.05, at = [0, 0, 0] }, damage = 1 }
    skill.mend = { aim = "self", area = { shape = "circle", radius = 0.1 }, targets = "self" }
    skill.kill = { aim = "unit", range = 99, damage = 1000 }
    skill.shove = { aim = "unit", range = 99, stagger = "200ms" }
    [archetype.runner]
    health = 100
    speed = 9
    respawn = 0
    guard = true
    body.shape = "point"
    collider.spear = { role = "hitbox", shape = "box", size = [0.1, 1, 4], at = [0, 0, 2] }
    skills = ["spot", "slow", "late", "exact", "poke", "thrust", "shot", "mend", "kill", "shove"]
  )");
}

/// The target is at x = 0.3 * (tick - 100), z = 3.
class Range {
 public:
  explicit Range(const std::string& settings = "") : arena(range_with(settings)) {
    arena.run_to(81).order(Walk{target, 90_deg});
  }

  Arena& cast_on(std::int64_t tick, std::uint32_t skill, const AimedAt& aim, Moment claimed,
                 Duration round_trip = 200ms) {
    return arena.run_to(tick)
        .order(Cast{caster, SkillId{skill}, aim, 1, Rewind{claimed, round_trip}})
        .step(10);
  }

  Arena arena;
  EntityId caster = arena.spawn("runner", at(0, 0));
  EntityId target = arena.spawn("runner", at(-6, 3));
};

enum : std::uint32_t { spot, slow, late, exact, poke, thrust, shot, mend };

TEST(Rewind, SeesAMomentBetweenTwoTicks) {
  EXPECT_THAT(Range().cast_on(106, spot, at(0.15, 3), {Tick{100}, 128}).hits(),
              ElementsAre(HitOn(EntityId{2}, 1)));
  EXPECT_THAT(Range().cast_on(106, spot, at(0.15, 3), {Tick{100}}).hits(), IsEmpty());
  EXPECT_THAT(Range().cast_on(106, spot, at(0.15, 3), {Tick{101}}).hits(), IsEmpty());
}

TEST(Rewind, SeesADoorAsItStoodThen) {
  const auto hits_as_of = [](std::int64_t tick, std::uint32_t version) {
    Range range;
    range.arena.world().set_rules_version(version);
    range.arena.run_to(101).order(SetWall{{.points = {{-9_m, 1_m}, {9_m, 1_m}}, .name = "door"}});
    range.arena.run_to(103).order(SetWall{{.name = "door"}});
    const Position target = at(0.3 * static_cast<double>(tick - 100), 3);
    return range.cast_on(106, spot, target, {Tick{tick}}).hits().size();
  };
  EXPECT_EQ(hits_as_of(100, rules_version), 1);
  EXPECT_EQ(hits_as_of(101, rules_version), 0);
  EXPECT_EQ(hits_as_of(102, rules_version), 0);
  EXPECT_EQ(hits_as_of(103, rules_version), 1);
  EXPECT_EQ(hits_as_of(102, 1), 1);
}

TEST(Rewind, GoesOnlyAsFarAsTheLinkExplains) {
  const auto used = [](Moment claimed, Duration round_trip, std::uint32_t skill = spot) {
    const CastStarted started =
        Range().cast_on(110, skill, at(0, 3), claimed, round_trip).all<CastStarted>().at(0);
    EXPECT_EQ(started.claimed, claimed);
    return started.used;
  };
  EXPECT_EQ(used({Tick{101}, 154}, 20ms),
            (Moment{Tick{106}, 102}));  // 280 ms is claimed, and 120 granted.
  EXPECT_EQ(used({Tick{101}, 154}, 200ms), (Moment{Tick{101}, 154}));
  EXPECT_EQ(used({Tick{INT64_MIN}}, 1h),
            (Moment{Tick{99}, 128}));  // The cap, and the interpolation delay.
  EXPECT_EQ(used({Tick{INT64_MAX}, 255}, 200ms), Moment{Tick{110}});
  EXPECT_EQ(used({Tick{105}}, 200ms, exact), Moment{Tick{110}});
}

TEST(Rewind, GivesALaterStrikeTheSameLagButNotAnAreaThatWaits) {
  EXPECT_EQ(Range().cast_on(106, slow, at(0.9, 3), {Tick{100}}).hits().size(), 1);
  EXPECT_EQ(Range().cast_on(106, late, at(0.9, 3), {Tick{100}}).hits().size(), 0);
  EXPECT_EQ(Range().cast_on(106, late, at(2.7, 3), {Tick{100}}).hits().size(), 1);
}

TEST(Rewind, AppliesToRangeSwingsAndAProjectilesLaunch) {
  const EntityId target{2};
  EXPECT_EQ(Range().cast_on(106, poke, target, {Tick{100}}).hits().size(), 1);
  EXPECT_THAT(Range().cast_on(106, poke, target, {Tick{106}}).refusals(),
              ElementsAre(Refusal::out_of_range));
  EXPECT_EQ(Range().cast_on(106, thrust, 0_deg, {Tick{100}, 20}).hits().size(), 1);
  EXPECT_EQ(Range().cast_on(106, thrust, 0_deg, {Tick{100}, 128}).hits().size(), 0);
  // It takes three ticks to get there.
  EXPECT_EQ(Range().cast_on(105, shot, 0_deg, {Tick{97}}).hits().size(), 1);
  EXPECT_EQ(Range().cast_on(105, shot, 0_deg, {Tick{98}}).hits().size(), 0);
}

TEST(Rewind, SeesTheCasterItselfAsItIsNow) {
  Range range;
  range.arena.order(Walk{range.caster, 0_deg});
  EXPECT_THAT(range.cast_on(106, mend, {}, {Tick{100}}).hits(),
              ElementsAre(HitOn(range.caster, 0)));
}

TEST(Rewind, HasNoEffectOnOneWhoHasDiedAndRespawnedSince) {
  Range range;
  range.arena.run_to(100).cast(range.caster, "kill", range.target);
  range.cast_on(103, spot, at(-0.3, 3), {Tick{99}});
  EXPECT_EQ(range.arena.timed<Respawned>().at(0).first, 101);
  EXPECT_THAT(range.arena.hits(), ElementsAre(HitOn(range.target, 100)));
}

TEST(Rewind, LetsTheGameChooseWhetherALateGuardProtects) {
  const auto outcome = [](const std::string& settings, std::int64_t raised) {
    Range range(settings);
    range.arena.run_to(raised).order(Guard{range.target});
    return range.cast_on(106, spot, at(0, 3), {Tick{100}}).hits().at(0).outcome;
  };
  EXPECT_EQ(outcome("", 103), Outcome::guarded);
  EXPECT_EQ(outcome("game.late_defence = false", 103), Outcome::landed);
  EXPECT_EQ(outcome("game.late_defence = false", 100), Outcome::guarded);
}

// The moment that it sees is from before its slot existed.
TEST(Rewind, ANewcomersOwnDefenceCountsAlikeInARestoredWorld) {
  const auto game = game_of(R"(
    game.late_defence = false
    status.blessed.traits = ["invulnerable"]
    skill.penance = { aim = "self", targets = ["self"], damage = 5 }
    [archetype.monk]
    health = 10
    body.shape = "point"
    skills = ["penance"]
    passives = ["blessed"])");
  Arena arena(game);
  const EntityId monk = arena.step(20).spawn("monk", at(0, 0));
  World restored(Checkpoint::decode(arena.world().save().encode(), game).value());
  const std::vector<Command> cast{Cast{monk, {}, {}, 1, Rewind{{Tick{18}}, 200ms}}};
  const Events events = arena.world().step(cast);
  EXPECT_EQ(std::get<Hit>(events.back()).damage, 0_hp);
  EXPECT_EQ(restored.step(cast), events);
}

TEST(Rewind, QueuesACastThroughAStaggerOnlyIfItsClientHadShownIt) {
  const auto refusals = [](std::int64_t shown) {
    Range range;
    range.arena.run_to(100).cast(range.target, "shove", range.caster);
    return range.cast_on(104, mend, {}, {Tick(shown)}).refusals();
  };
  EXPECT_THAT(refusals(99), ElementsAre(Refusal::staggered));
  EXPECT_THAT(refusals(100), IsEmpty());
}

TEST(Strides, GoNoFasterThanTheClockAllows) {
  Arena arena;
  const auto knight = arena.spawn("knight", at(0, 0));
  arena.run_for(10s);
  for (int tick = 0; tick < 30; ++tick) {
    for (int i = 0; i < 5; ++i) arena.order(Stride{knight, 0_deg});
    arena.step();
  }
  // A second's walk, and the half second that a stall can bank.
  EXPECT_EQ(arena[knight].pose.at, at(0, 9));
  EXPECT_THAT(arena.refusals(), ::testing::Contains(Refusal::too_fast));
}

TEST(Strides, CannotBeBankedWhileWalkingOtherwise) {
  Arena arena;
  const auto knight = arena.spawn("knight", at(0, 0));
  for (int i = 0; i < 50; ++i)
    arena.order(Walk{knight, 0_deg})
        .step()
        .order(Stride{knight, 0_deg})
        .order(Stride{knight, 0_deg})
        .step();
  EXPECT_LE(arena[knight].pose.at.z, 20.2_m);
}

TEST(Strides, ArePredictedExactlyAmongWalls) {
  const auto game = game_of(R"(
    game.bounds = [[-4, -4], [4, 4]]
    wall = [{ points = [[-3, 1], [0, 2], [1, -3]], thickness = 0.2 }]
    archetype.a = { health = 1, speed = 5.3, body = { shape = "cylinder", radius = 0.4, height = 1 } }
  )");
  Arena arena(game);
  const auto walker = arena.spawn("a", at(-1, 0));
  const Ground ground(game->bounds, game->walls, game->tick_rate);
  Gait gait = arena.world().gait_of(walker);
  Position predicted = at(-1, 0);
  for (int tick = 0; tick < 2000; ++tick) {
    const Angle direction(tick / 25 * 7919);
    predicted = ground.stride(predicted, direction, game->archetypes[0].colliders[0].body, gait);
    ASSERT_EQ(arena.order(Stride{walker, direction}).step()[walker].pose.at, predicted) << tick;
  }
}

}  // namespace
}  // namespace riposte::test
