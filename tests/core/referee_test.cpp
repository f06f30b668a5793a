#include "riposte/referee.hpp"

#include <numeric>

#include "support/arena.hpp"
#include "support/grid_map.hpp"
#include "support/random_shapes.hpp"

namespace riposte::test {
namespace {

using referee::Advance;
using referee::Decision;
using referee::Place;
using referee::Question;
using referee::Reason;
using referee::Remove;
using referee::Ruling;

class Refereeing : public ::testing::Test {
 protected:
  Refereeing() { tell({Advance{0ms}, Place{1, at(0, 0)}, Place{2, at(0, 1)}}); }

  void tell(const std::vector<referee::Call>& calls) {
    for (const referee::Call& call : calls) ASSERT_TRUE(umpire.take(call));
  }
  /// Of a circle of 2 m round the origin, unless the question has its own area.
  Ruling ask(Question question) {
    if (auto* circle = std::get_if<Circle>(&question.area.shape);
        circle != nullptr && circle->radius == 0_m)
      circle->radius = 2_m;
    return umpire.take(question).value().value();
  }
  /// Such as "miss ally".
  std::string verdict_on_two(Question question) {
    question.targets = {2};
    const Ruling ruling = ask(std::move(question));
    const Reason reason = ruling.targets.empty() ? ruling.reason : ruling.targets[0].reason;
    return std::string(name_of(ruling.decision)) +
           (reason == Reason::none ? "" : " " + std::string(name_of(reason)));
  }
  Position seen_at(Duration time) {
    return ask({.time = time, .targets = {2}}).targets.at(0).seen.value().at;
  }

  referee::Referee umpire = referee::Referee::create({.history = 1s}).value();
};

TEST_F(Refereeing, KnowsThatABodyStoodStillUntilItsMoveBegan) {
  tell({Advance{400ms}, Advance{500ms}, Place{2, at(0, 11)}});
  EXPECT_EQ(seen_at(400ms), at(0, 1));
  EXPECT_EQ(seen_at(425ms), at(0, 3.5));
  tell({Advance{1h}});
  EXPECT_EQ(seen_at(1h - 1s), at(0, 11));
}

TEST_F(Refereeing, TakesAMoveIntervalFromAGameThatReportsSeldom) {
  umpire = referee::Referee::create({.move_interval = 200ms}).value();
  tell({Advance{0ms}, Place{2, at(0, 1)}, Advance{950ms}, Advance{1s}, Place{2, at(0, 3)}});
  EXPECT_EQ(seen_at(800ms), at(0, 1));
  EXPECT_EQ(seen_at(900ms), at(0, 2));
}

TEST_F(Refereeing, SeesNothingBetweenTheEndsOfATeleport) {
  tell({Advance{100ms}, Place{.id = 2, .at = at(0, 50), .teleport = true}});
  EXPECT_EQ(seen_at(99ms), at(0, 1));
  EXPECT_EQ(verdict_on_two({.time = 99ms}), "hit");
  EXPECT_EQ(verdict_on_two({.time = 99ms, .checks = {.no_teleport = true}}), "miss teleported");
}

TEST_F(Refereeing, NeverTakesAnOldBodyForTheOneThatHasItsId) {
  tell({Advance{100ms}, Remove{2}, Advance{200ms}, Place{2, at(0, 1)}});
  EXPECT_EQ(verdict_on_two({.time = 50ms}), "miss removed");
  EXPECT_EQ(verdict_on_two({.time = 150ms}), "miss removed");
  EXPECT_EQ(verdict_on_two({}), "hit");
}

TEST_F(Refereeing, CannotJudgeWhereHistoryIsLacking) {
  tell({Advance{5s}, Place{3, at(0, 0)}});
  EXPECT_EQ(verdict_on_two({.time = 4s}), "hit");
  EXPECT_EQ(verdict_on_two({.time = 3999ms}), "cannot_judge too_old");
  EXPECT_EQ(verdict_on_two({.time = 5001ms}), "cannot_judge in_future");
  EXPECT_EQ(verdict_on_two({.caster = 9, .from_caster = true}), "cannot_judge unknown_caster");
  EXPECT_EQ(ask({.time = 4500ms, .targets = {3}}).decision, Decision::cannot_judge);
  EXPECT_EQ(ask({.time = 4500ms, .targets = {3, 2}}).decision, Decision::hit);
}

TEST_F(Refereeing, MakesNoCheckThatIsNotAskedFor) {
  tell({Place{.id = 1, .at = at(0, -9), .team = 7}, Place{.id = 2, .team = 7},
        SetWall{{.points = {{-5_m, 0.5_m}, {5_m, 0.5_m}}, .name = "fence"}}, Advance{1s}});
  const auto with = [&](const referee::Checks& checks) {
    return verdict_on_two({.time = 500ms, .caster = 1, .checks = checks});
  };
  EXPECT_EQ(with({}), "hit");
  EXPECT_EQ(with({.range = 9_m, .max_rewind = 500ms}), "hit");
  EXPECT_EQ(with({.range = 8.999_m}), "miss out_of_range");
  EXPECT_EQ(with({.max_rewind = 499ms}), "miss rewind");
  EXPECT_EQ(with({.enemies_only = true}), "miss ally");
  EXPECT_EQ(with({.walls = true}), "miss shielded");

  const auto skill = [&](std::uint64_t key) { return with({.cooldown = {{key, 100ms}}}); };
  EXPECT_EQ(skill(1), "hit");
  EXPECT_EQ(skill(1), "miss cooldown");
  EXPECT_EQ(skill(2), "hit");
  tell({Advance{1100ms}});
  EXPECT_EQ(skill(1), "hit");
}

TEST_F(Refereeing, GivesTheMarginWhateverTheTolerance) {
  tell({Place{2, at(0, 2.3)}});
  EXPECT_EQ(verdict_on_two({.tolerance = 0.299_m}), "miss");
  const Ruling ruling = ask({.tolerance = 0.3_m, .caster = 1});
  ASSERT_EQ(ruling.targets.size(), 1);
  EXPECT_EQ(ruling.decision, Decision::hit);
  EXPECT_NEAR(ruling.targets[0].margin.value(), -300, 0.01);
}

TEST_F(Refereeing, IsUnchangedByACallWithAFlaw) {
  tell({Advance{100ms}, Place{2, at(1, 1)}});
  const std::string before = umpire.encode();
  const std::vector<std::pair<referee::Call, std::string>> cases{
      {Advance{99ms}, "time"},
      {Place{3}, "at"},
      {Place{.id = 2, .time = 50ms}, "time"},
      {Place{.id = 2, .shape = Cylinder{-1_m, 1_m}}, "body.radius"},
      {Remove{3}, "id"},
      {Question{}, "area.radius"},
      {SetWall{{.name = "none"}}, "name"}};
  for (const auto& [call, field] : cases) EXPECT_EQ(umpire.take(call).error().field, field);
  EXPECT_EQ(umpire.encode(), before);
  EXPECT_FALSE(referee::Referee::decode(before.substr(1)));
}

TEST_F(Refereeing, CountsHeightInARange) {
  tell({Place{2, Position{0_m, 100_m, 1_m}}});
  const Question overhead{
      .area = {Circle{2_m}, {0_m, 100_m, 0_m}}, .caster = 1, .checks = {.range = 3_m}};
  EXPECT_EQ(verdict_on_two(overhead), "miss out_of_range");
  umpire.set_rules_version(1);
  EXPECT_EQ(verdict_on_two(overhead), "hit");
}

TEST_F(Refereeing, ShieldsByADoorThatWasShutThen) {
  tell({Advance{100ms}, SetWall{{.points = {{-5_m, 0.5_m}, {5_m, 0.5_m}}, .name = "door"}},
        Advance{200ms}, SetWall{{.name = "door"}}, Advance{300ms}});
  for (int round = 0; round < 2; ++round) {
    const auto then = [&](Duration time) {
      return verdict_on_two({.time = time, .checks = {.walls = true}});
    };
    EXPECT_EQ(then(99ms), "hit");
    EXPECT_EQ(then(100ms), "miss shielded");
    EXPECT_EQ(then(199ms), "miss shielded");
    EXPECT_EQ(then(200ms), "hit");
    umpire = referee::Referee::decode(umpire.encode()).value();
  }
}

TEST_F(Refereeing, ShieldsByAMapsHill) {
  tell({Place{.id = 2, .at = at(0, 4), .shape = Cylinder{0.4_m, 1.8_m}}});
  const auto over = [&](Length hill) {
    umpire.set_map(
        grid_map({.cells = 10, .height = [=](int, int z) { return z == 7 ? hill : 0_m; }}));
    return verdict_on_two({.area = {Ray{9_m}, {0_m, 1.5_m, 0_m}}, .checks = {.walls = true}});
  };
  EXPECT_EQ(over(1.49_m), "hit");
  EXPECT_EQ(over(1.51_m), "miss shielded");
}

TEST_F(Refereeing, GivesARaysVictimsNearestFirstWithTheirParts) {
  const std::vector<referee::BodyPart> parts{{"torso", {Cylinder{0.4_m, 1.5_m}}},
                                             {"head", {CapsuleBody{0.2_m}, {0_m, 1.7_m, 0.1_m}}}};
  tell({Place{.id = 3, .at = at(0, 20), .parts = parts},
        Place{.id = 4, .at = at(0, 10), .yaw = 180_deg, .parts = parts}, Advance{100ms},
        Place{4, at(9, 10)}});
  umpire = referee::Referee::decode(umpire.encode()).value();
  const auto met = [&](Length height) {
    std::vector<std::tuple<referee::Id, std::string, Position>> found;
    for (const referee::Target& target :
         ask({.area = {Ray{30_m}, {0_m, height, 0_m}}, .time = 0ms}).targets)
      found.emplace_back(target.id, target.part, target.impact.value());
    return found;
  };
  using ::testing::FieldsAre;
  EXPECT_THAT(met(1.7_m),
              ::testing::ElementsAre(FieldsAre(4, "head", Position{0_m, 1.7_m, 9.7_m}),
                                     FieldsAre(3, "head", Position{0_m, 1.7_m, 19.9_m})));
  EXPECT_THAT(met(1_m).at(0), FieldsAre(4, "torso", Position{0_m, 1_m, 9.6_m}));
  EXPECT_THAT(met(1.901_m), ::testing::IsEmpty());
  const Question lenient{
      .area = {Ray{30_m}, {0_m, 1.7_m, 0_m}}, .targets = {3}, .tolerance = 0.25_m};
  EXPECT_EQ(ask(lenient).targets.at(0).part, "head")
      << "the torso is nearer, and within the tolerance";
  EXPECT_EQ(umpire.take(Place{.id = 3, .parts = {parts[0], parts[0]}}).error().field,
            "parts.1.name");
}

TEST_F(Refereeing, SweepsAProjectilePastABodyThatCrossesItsWay) {
  // The body is at x = 0 after 100 ms, and so is a shot that flies 20 m in 200 ms.
  tell({Place{.id = 2, .at = at(-5, 10), .shape = Cylinder{0.5_m, 2_m}, .teleport = true},
        Advance{200ms}, Place{2, at(5, 10)}, Advance{400ms}});
  const auto flying_for = [&](Duration time) {
    return Question{.area = {Sphere{0.1_m}, {0_m, 1_m, 0_m}},
                    .time = 0ms,
                    .caster = 1,
                    .sweep = {{.to = Position{0_m, 1_m, 20_m}, .duration = time}}};
  };
  const Ruling ruling = ask(flying_for(200ms));
  ASSERT_EQ(ruling.targets.size(), 1);
  // They close at 111.8 m/s, and touch when 0.6 m apart.
  EXPECT_NEAR(static_cast<double>(ruling.targets[0].when.value().count()), 94'633, 20);
  EXPECT_EQ(verdict_on_two(flying_for(400ms)), "miss");
  EXPECT_EQ(verdict_on_two(flying_for(401ms)), "cannot_judge in_future");
  tell({SetWall{{.points = {{-5_m, 5_m}, {5_m, 5_m}}, .name = "late"}}});
  Question walled = flying_for(200ms);
  walled.checks.walls = true;
  EXPECT_EQ(verdict_on_two(walled), "hit");
}

TEST_F(Refereeing, SweepsAProjectileThroughADoorAsItOpensAndShuts) {
  tell({Place{.id = 2, .at = at(0, 20), .shape = Cylinder{0.5_m, 2_m}, .teleport = true},
        Advance{100ms}, SetWall{{.points = {{-5_m, 10_m}, {5_m, 10_m}}, .name = "door"}},
        Advance{200ms}, SetWall{{.name = "door"}}, Advance{300ms}});
  // It gets to the door after 10 ms.
  const auto fired_at = [&](Duration time) {
    return verdict_on_two({.area = {Sphere{0.1_m}, {0_m, 1_m, 0_m}},
                           .time = time,
                           .checks = {.walls = true},
                           .sweep = {{.to = Position{0_m, 1_m, 40_m}, .duration = 40ms}}});
  };
  EXPECT_EQ(fired_at(85ms), "hit");
  EXPECT_EQ(fired_at(95ms), "miss shielded");
  EXPECT_EQ(fired_at(185ms), "miss shielded");
  EXPECT_EQ(fired_at(195ms), "hit");
}

TEST_F(Refereeing, SweepsASwingThroughItsArcSoonestFirst) {
  tell({Place{2, at(1, 1)}, Place{3, at(-1, 1)}, Place{4, at(0, -1)}, Place{5, at(0, 2.1)},
        Advance{90ms}, Advance{180ms}});
  const Ruling ruling = ask({.area = {Capsule{2_m, 0.01_m}, {}, -90_deg},
                             .time = 0ms,
                             .caster = 1,
                             .sweep = {{.turn = 180_deg, .duration = 180ms}}});
  ASSERT_EQ(ruling.targets.size(), 2);
  EXPECT_EQ(ruling.targets[0].id, 3);
  EXPECT_NEAR(static_cast<double>(ruling.targets[0].when.value().count()), 44'600, 100);
  EXPECT_EQ(ruling.targets[1].id, 2);
}

/// Naming every id makes it judge each body in turn, with no index.
TEST_F(Refereeing, FindsThroughItsIndexWhatItWouldOneByOne) {
  constexpr std::int32_t ids = 300;
  Shapes shapes(1);
  std::vector<referee::Id> everyone(ids);
  std::iota(everyone.begin(), everyone.end(), 0);
  std::vector<Position> places(ids);
  std::size_t hits = 0;
  for (Duration now = 50ms; now < 10s; now += 50ms) {
    tell({Advance{now}});
    for (int change = 0; change < 100; ++change) {
      const auto id = static_cast<referee::Id>(shapes.between(0, ids - 1));
      const std::int32_t kind = shapes.between(0, 30);
      places[id] = kind < 3 ? shapes.near({}, 40'000) : shapes.near(places[id], 900);
      static_cast<void>(
          umpire.take(kind == 0 ? referee::Call(Remove{id})
                                : Place{.id = id,
                                        .at = places[id],
                                        .shape = Cylinder{Length(shapes.between(1, 900)), 2_m},
                                        .teleport = kind == 1}));
    }
    if (now.count() % 1000 == 0)
      umpire = referee::Referee::decode(referee::Referee(umpire).encode()).value();
    for (int i = 0; i < 5; ++i) {
      Question question{.area = {Circle{6_m}, shapes.near({}, 30'000)},
                        .time = std::max(0ms, now - Duration(shapes.between(0, 1000))),
                        .tolerance = Length(shapes.between(0, 500))};
      std::vector<referee::Target> found = ask(question).targets;
      question.targets = everyone;
      std::vector<referee::Target> named = ask(question).targets;
      for (auto* targets : {&found, &named})
        std::erase_if(*targets,
                      [](const auto& target) { return target.decision != Decision::hit; });
      ASSERT_EQ(found, named) << now.count();
      hits += found.size();
    }
  }
  EXPECT_GT(hits, 2000);
}

}  // namespace
}  // namespace riposte::test
