#include <numbers>

#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/random_shapes.hpp"

namespace riposte::test {
namespace {

TEST(Margin, IsTheWayOutOfAnAreaOrIntoIt) {
  const Area sector{Sector{5_m, 90_deg}};
  const Cylinder body{0.5_m, 2_m};
  EXPECT_DOUBLE_EQ(margin(sector, {body, at(0, 4.8)}), 700);
  EXPECT_DOUBLE_EQ(margin(sector, {body, at(0, 5.3)}), 200);
  EXPECT_DOUBLE_EQ(margin(sector, {body, at(0, 6)}), -500);
  EXPECT_NEAR(margin(sector, {Point{}, at(0, 2)}), 1414.2, 0.1);
  EXPECT_DOUBLE_EQ(margin({Circle{5_m}}, {Point{}, at(0, -1)}), 4000);
  EXPECT_DOUBLE_EQ(margin({Rect{5_m, 2_m}}, {Box{1_m, 1_m, 1_m}, at(1.25, 2)}), 250);
}

TEST(Margin, IsNeverMoreThanABodyMustMoveToBeMissed) {
  for_seeds(3000, [](std::uint64_t seed) {
    Shapes shapes(seed);
    Area area = shapes.area({}, 6000);
    area.pitch = {};
    const Body body = shapes.body(shapes.near({}, 3000), 2000);
    const double room = margin(area, body);
    RC_ASSERT((room >= 0) == judge(area, body).hit);
    for (int turn = 0; turn < 16 && room > 1; ++turn) {
      const double yaw = turn * std::numbers::pi / 8;
      Body moved = body;
      moved.at.x += metres((room - 1) * std::sin(yaw) / 1000);
      moved.at.z += metres((room - 1) * std::cos(yaw) / 1000);
      RC_ASSERT(judge(area, moved).hit);
    }
  });
}

TEST(Evidence, OfARefusedCastFollowsTheSkillThatWasSwappedIn) {
  Arena arena(game_of(R"(
    archetype.monk = { health = 9, body.shape = "point", skills = ["poke"], passives = ["form"] }
    skill.poke = { aim = "unit", range = 1, damage = 1 }
    skill.claw = { aim = "unit", range = 2, damage = 1, max_rewind = "0ms" }
    status.form = { swap.poke = "claw" })"));
  const EntityId ann = arena.spawn("monk", at(0, 0));
  const EntityId bob = arena.spawn("monk", at(0, 9));
  const Moment shown{arena.world().tick()};
  arena.step(2);
  Inquiry inquiry{ann};
  arena.world().step(std::vector<Command>{Cast{ann, SkillId{0}, bob, 1, Rewind{shown, 100ms}}},
                     &inquiry);
  ASSERT_EQ(inquiry.evidence.size(), 1);
  EXPECT_EQ(inquiry.evidence[0].seen, Moment{arena.world().tick()});
}

TEST(Evidence, SaysWhatBecameOfEachEntityNearAStrike) {
  Arena arena(game_of(contents_of(source_file("tests/data/duel.toml")) +
                      "[[wall]]\npoints = [[-1, -0.8], [1, -0.8]]"));
  const EntityId knight = arena.spawn("knight", at(0, 0), red);
  const EntityId runner = arena.spawn("imp", at(0, 1.5), blue);
  const std::map<EntityId, Finding> expected{
      {runner, Finding::hit},
      {arena.spawn("dummy", at(3, 0), blue), Finding::missed},
      {arena.spawn("dummy", at(0, -1.5), blue), Finding::shielded},
      {arena.spawn("dummy", at(-1, 0), red), Finding::exempt},
      {arena.spawn("dummy", at(1, 0), blue), Finding::gone}};
  arena.spawn("dummy", at(30, 0), blue);
  const Moment shown{arena.world().tick()};
  arena.order(Walk{runner, 0_deg}).order(Teleport{expected.rbegin()->first, {at(1, 1)}}).step(3);

  Inquiry inquiry{knight};
  const std::vector<Command> jab{Cast{knight, SkillId{1}, {}, 1, Rewind{shown, 100ms}}};
  arena.world().step(jab, &inquiry);
  ASSERT_EQ(inquiry.evidence.size(), 1);
  std::map<EntityId, Finding> found;
  for (const Nearby& nearby : inquiry.evidence[0].nearby) found[nearby.entity] = nearby.finding;
  EXPECT_EQ(found, expected);
  const Nearby& hit = inquiry.evidence[0].nearby[0];
  EXPECT_EQ(hit.seen.at, at(0, 1.5));
  EXPECT_EQ(hit.now.at, at(0, 2.7));
  EXPECT_DOUBLE_EQ(hit.margin, 500);
}

TEST(Evidence, GivesTheDistanceByWhichACastWasOutOfRange) {
  Arena arena;
  const EntityId knight = arena.spawn("knight", at(0, 0));
  Inquiry inquiry{knight};
  arena.world().step(std::vector<Command>{Cast{knight, SkillId{6}, at(0, 12)}}, &inquiry);
  EXPECT_DOUBLE_EQ(inquiry.evidence.at(0).nearby.at(0).margin, -2000);
}

TEST(Evidence, ChangesNothingAndBearsOutEveryHitOfABrawl) {
  const auto game = game_of(contents_of(source_file("tests/data/brawl.toml")));
  std::mt19937_64 random(5);
  World world = World::create(game, {5}).value();
  int hits = 0;
  for (int tick = 0; tick < 1500; ++tick) {
    const std::vector<Command> commands = random_commands(world, 20, random);
    World twin(world.save());
    const Events events = world.step(commands);
    const auto first = std::ranges::find_if(events, [](const Event& event) {
      const auto* hit = std::get_if<Hit>(&event);
      return hit != nullptr && !hit->status && hit->cast.skill != no_skill &&
             hit->victim != hit->cast.caster;
    });
    if (first == events.end()) continue;
    const Hit& hit = std::get<Hit>(*first);
    Inquiry inquiry{hit.cast.caster};
    ASSERT_EQ(twin.step(commands, &inquiry), events);
    ASSERT_EQ(twin.hash(), world.hash());
    std::optional<double> best;
    for (const Evidence& strike : inquiry.evidence) {
      for (const Nearby& nearby : strike.nearby) {
        if (nearby.entity == hit.victim && nearby.finding == Finding::hit)
          best = std::max(best.value_or(nearby.margin), nearby.margin);
      }
    }
    // A claim is confirmed within the game's tolerance.
    const bool claimed = (*game)[hit.cast.skill].strikes[0].claimed;
    ASSERT_GE(best.value_or(-1e9), claimed ? -250 : -2) << "tick " << tick;
    ++hits;
  }
  EXPECT_GT(hits, 300);
}

}  // namespace
}  // namespace riposte::test
