#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

std::shared_ptr<const Game> court_with(const std::string& settings) {
  return game_of(settings + R"(
    wall = [{ points = [[-9, -1], [9, -1]], height = 1 }]
    skill.shove = { aim = "unit", range = 99, knockback = 4 }
    skill.cut = { windup = "200ms", area = { shape = "circle", radius = 2 }, claimed = true, damage = 5 }
    skill.swing = { hitboxes = "club", active = "200ms", keyframes = [{ time = 0 }, { time = "200ms", yaw = 90 }], claimed = true, damage = 5 }
    archetype.puppet = { health = 100, body.shape = "point", movement = "backend" }
    [archetype.player]
    health = 100
    speed = 6
    movement = "claimed"
    body = { shape = "cylinder", radius = 0.5, height = 2 }
    collider.club = { role = "hitbox", shape = "box", size = [0.1, 1, 2], at = [0, 0, 1] }
    skills = ["shove", "cut", "swing"]
  )");
}

class Court {
 public:
  explicit Court(const std::string& settings = "") : arena(court_with(settings)) {
    arena.run_for(10s);
  }

  Arena& claim(Position where) { return arena.order(ClaimMove{player, {where}}); }
  [[nodiscard]] Position place() const { return arena[player].pose.at; }
  [[nodiscard]] std::vector<Offence> offences() const {
    std::vector<Offence> found;
    for (const Violation& violation : arena.all<Violation>()) found.push_back(violation.offence);
    return found;
  }

  Arena arena;
  EntityId player = arena.spawn("player", at(0, 0));
};

TEST(ClaimedMoves, AreAcceptedTogetherAfterAStall) {
  Court court;
  for (int i = 1; i <= 300; ++i) court.claim(at(0, 0.2 * i)).step();
  court.arena.step(14);
  for (int i = 301; i <= 315; ++i) court.claim(at(0, 0.2 * i));
  EXPECT_THAT(court.arena.step().refusals(), IsEmpty());
  EXPECT_EQ(court.place(), at(0, 63));
}

TEST(ClaimedMoves, GainOnlyABurstFromIdling) {
  Court court;
  for (int i = 0; i < 30; ++i) court.claim({{}, {}, court.place().z + 1_m}).step();
  EXPECT_GE(court.place().z, 9_m);
  EXPECT_LE(court.place().z, 12_m);
  EXPECT_THAT(court.arena.refusals(), AllOf(Not(IsEmpty()), Each(Refusal::too_fast)));
}

TEST(ClaimedMoves, AllowForAKnockbackReportedLateAndThenNoLonger) {
  Court court;
  const auto rival = court.arena.spawn("player", at(-2, 0));
  court.arena.cast(rival, "shove", court.player).step();
  for (int tick = 1; tick <= 60; ++tick)
    court.claim(at(4 * std::clamp(tick - 6, 0, 6) / 6.0, 0)).step();
  EXPECT_THAT(court.offences(), IsEmpty());
  EXPECT_EQ(court.place(), at(4, 0));
  court.claim(at(8, 0));
  court.claim(at(12, 0)).step();
  EXPECT_THAT(court.offences(), ElementsAre(Offence::speed));
}

TEST(ClaimedMoves, CannotUndoAKnockbackOrATeleport) {
  Court court;
  court.arena.order(Teleport{court.player, {at(4, 0)}}).step();
  court.claim(at(0, 0)).step();
  EXPECT_EQ(court.place(), at(4, 0));
  EXPECT_THAT(court.offences(), IsEmpty());
}

TEST(ClaimedMoves, GoOverALowWallButNotThroughItOrUpTooFast) {
  Court court;
  court.claim(at(0, -2)).run_for(1s);
  court.claim({0_m, 9_m, 0_m}).run_for(1s);
  EXPECT_THAT(court.offences(), ElementsAre(Offence::wall, Offence::climb));
  court.claim({0_m, 1.1_m, 0_m});
  court.claim({0_m, 1.1_m, -2_m});
  court.claim(at(0, -2)).step();
  EXPECT_EQ(court.place(), at(0, -2));
}

TEST(Movement, IsOnlyOfTheArchetypesKind) {
  Court court;
  const auto puppet = court.arena.spawn("puppet", at(0, 5));
  court.arena.order(Walk{court.player, 0_deg})
      .order(Move{court.player, {at(1, 1)}})
      .order(ClaimMove{puppet, {at(0, 5)}});
  court.arena.order(Move{puppet, {at(500, 5)}}).step();
  EXPECT_EQ(court.arena.refusals(), std::vector(3, Refusal::wrong_movement));
  EXPECT_THAT(court.arena.world()
                  .query({Circle{1_m}, at(250, 5)}, moment_before(court.arena.world().tick(), 128))
                  .value(),
              ElementsAre(puppet));
}

TEST(ClaimedHits, AreConfirmedOrRefusedOneByOne) {
  Court court;
  Arena& arena = court.arena;
  const auto inside = arena.spawn("puppet", at(0, 1));
  const auto close = arena.spawn("puppet", at(2.25, 0));
  const auto far = arena.spawn("puppet", at(-3, 0));
  const auto walled = arena.spawn("puppet", at(0, -1.5));
  arena.spawn("puppet", at(1, 1));  // Not claimed, so not hit.
  arena.order(Cast{court.player, SkillId{1}, {}, 7})
      .order(ClaimHits{court.player, 7, {inside}})
      .step(6);
  arena.order(ClaimHits{court.player, 7, {inside, close, far, walled, inside, EntityId{99}}})
      .run_for(1s);
  arena.order(ClaimHits{court.player, 7, {inside}}).step();

  const auto verdict = [](std::optional<Refusal> refusal, Length miss) {
    return AllOf(Field(&HitJudged::refusal, refusal), Field(&HitJudged::miss, miss));
  };
  using enum Refusal;
  EXPECT_THAT(
      arena.all<HitJudged>(),
      ElementsAre(verdict(no_strike, 0_m), verdict({}, 0_m), verdict({}, 0.25_m),
                  verdict(out_of_range, 1_m), verdict(blocked, 0_m), verdict(already_hit, 0_m),
                  verdict(no_target, 0_m), verdict(no_strike, 0_m)));
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(inside, 5), HitOn(close, 5)));
  EXPECT_THAT(court.offences(), ElementsAre(Offence::reach, Offence::wall, Offence::replay));
}

TEST(ClaimedHits, OfASwingAreJudgedAlongItsArcAtTheShownMoment) {
  Court court;
  Arena& arena = court.arena;
  const auto fled = arena.spawn("puppet", at(1.2, 1.2));
  const auto aside = arena.spawn("puppet", at(-1.2, 1.2));
  const Moment shown{arena.world().tick()};
  arena.order(Cast{court.player, SkillId{2}, {}, 7}).order(Move{fled, {at(9, 9)}}).step(3);
  arena.order(ClaimHits{court.player, 7, {fled, aside}, Rewind{shown, 100ms}}).step();
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(fled, 5)));
}

TEST(ClaimedHits, ThatComeEarlyCannotBeCancelledForFree) {
  Court court(
      "skill.poke = { windup = '60ms', cooldown = '1s', area = { shape = 'circle', radius = 2 }, "
      "claimed = true, damage = 5 }");
  Arena& arena = court.arena;
  const auto puppet = arena.spawn("puppet", at(0, 1));
  arena.order(SetSkill{court.player, SkillId{0}});
  for (int tick = 0; tick < 10; ++tick) {
    arena.order(Cancel{court.player}).cast(court.player, "poke");
    arena.order(ClaimHits{court.player, 0, {puppet}}).step();
  }
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(puppet, 5)));
}

TEST(Reach, IsJudgedAtTheCastersOwnRank) {
  Court court(
      "skill.lob = { aim = 'point', range = [5, 20], area = { shape = 'circle', radius = 1 }, "
      "damage = 5 }");
  const auto lob_at = [&](double z) {
    const Rewind rewind{{court.arena.world().tick()}};
    court.arena.order(Cast{court.player, SkillId{0}, at(0, z), 0, rewind}).step();
  };
  court.arena.order(SetSkill{court.player, SkillId{0}, 2});
  lob_at(20.1);
  EXPECT_THAT(court.arena.refusals(), ElementsAre(Refusal::out_of_range));
  EXPECT_THAT(court.offences(), IsEmpty());
  lob_at(36);
  EXPECT_THAT(court.offences(), ElementsAre(Offence::reach));
}

TEST(Scores, DecayAndSoundEachAlarmOnce) {
  Court court("conduct = { half_life = '10s', log = 5, warn = 8, kick = 20 }");
  const auto offend = [&](int times) {
    for (; times > 0; --times) court.arena.order(Accuse{court.player, Offence::replay});
    return court.arena.step().all<Violation>().back().score;
  };
  EXPECT_EQ(offend(4), 12);
  court.arena.step(299);
  EXPECT_NEAR(offend(1), 9, 0.02);
  EXPECT_THAT(court.arena.all<Flagged>(),
              ElementsAre(Field(&Flagged::alarm, Alarm::log), Field(&Flagged::alarm, Alarm::warn)));
  offend(4);
  EXPECT_EQ(court.arena.all<Flagged>().back().alarm, Alarm::kick);
}

TEST(ObserveOnly, RecordsWhatItWouldHaveRefusedAndKicksNobody) {
  Court court("conduct = { observe_only = true, kick = 1, log = 1 }");
  court.claim(at(0, 50)).step();
  EXPECT_EQ(court.place(), at(0, 50));
  EXPECT_THAT(court.arena.refusals(), IsEmpty());
  EXPECT_THAT(court.arena.all<Violation>(), ElementsAre(Field(&Violation::excess, 45'500)));
  EXPECT_THAT(court.arena.all<Flagged>(), ElementsAre(Field(&Flagged::alarm, Alarm::log)));
}

TEST(ObserveOnly, TakesAMoveAcrossTheWorldForATeleport) {
  Court court("conduct.observe_only = true");
  court.claim(at(900'000, 900'000)).step();
  EXPECT_EQ(court.place(), at(900'000, 900'000));
  EXPECT_EQ(court.arena[court.player].placed, court.arena.world().tick());
}

TEST(Backtrack, IsAnOffenceOnlyBeyondWhatEvenASlowLinkExplains) {
  Court court;
  const auto claim = [&](Duration round_trip) {
    const Moment second_ago{court.arena.world().tick() - Tick{30}};
    court.arena.order(Cast{court.player, SkillId{1}, {}, 0, Rewind{second_ago, round_trip}})
        .run_for(1s);
  };
  claim(900ms);
  EXPECT_THAT(court.offences(), IsEmpty());
  claim(20ms);
  EXPECT_THAT(court.offences(), ElementsAre(Offence::backtrack));
}

}  // namespace
}  // namespace riposte::test
