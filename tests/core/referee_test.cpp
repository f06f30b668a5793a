#include "riposte/referee.hpp"

#include <numeric>

#include "support/arena.hpp"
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
    if (std::get<Circle>(question.area.shape).radius == 0_m) question.area.shape = Circle{2_m};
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
