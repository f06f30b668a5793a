// How much a world and a referee hold.
#include "riposte/referee.hpp"
#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::SizeIs;

/// 10 m from the next.
Position in_rows(std::size_t index) {
  const std::size_t row = index / 1000;
  return at(static_cast<double>(index % 1000) * 10, static_cast<double>(row) * 10);
}

TEST(WorldLimits, AMillionEntities) {
  Arena arena(game_of("archetype.dot = { health = 1, body = { shape = 'point', on = false } }"));
  for (std::size_t i = 0; i <= 1'000'000; ++i) arena.order(Spawn{.pose = Pose{in_rows(i)}});
  EXPECT_THAT(arena.step().all<CommandRefused>(),
              ElementsAre(CommandRefused{1'000'000, Refusal::world_full}));
}

TEST(WorldLimits, ProjectilesWaitingAreasAndStartedSkills) {
  for (const std::string strike : {"projectile = { speed = 0.01, range = 1 }",
                                   "area = { shape = 'circle', radius = 1 }, delay = '1min'",
                                   "targets = 'self', cast = 'later'"}) {
    SCOPED_TRACE(strike);
    std::string game = R"(
      archetype.mage = { health = 1, body.shape = "point", skills = ["many", "one"] }
      skill.later = { aim = "self", windup = "1min", heal = 1 }
      skill.one = { strike = [{ )";
    game += strike + " }] }\nskill.many = { strike = [";
    for (int i = 0; i < 256; ++i) game += "{ " + strike + " },";
    Arena arena(game_of(game + "] }"));
    for (std::size_t i = 0; i <= 256; ++i) arena.order(Spawn{.pose = Pose{in_rows(i)}});
    arena.step();
    for (std::uint64_t mage = 1; mage <= 256; ++mage) arena.cast(EntityId{mage}, "many");
    EXPECT_THAT(arena.step().all<LimitReached>(), IsEmpty());
    EXPECT_THAT(arena.cast(EntityId{257}, "one").step().all<LimitReached>(),
                ElementsAre(Field(&LimitReached::reason, Refusal::world_full)));
  }
}

TEST(WorldLimits, StartedSkillsThatHaveManyStrikes) {
  std::string game = R"(
    archetype.mage = { health = 1, body.shape = "point", skills = ["one"] }
    skill.one = { aim = "self", cast = "many" }
    skill.many = { aim = "self", strike = [)";
  for (int i = 0; i < 256; ++i) game += "{ windup = '1min', heal = 1 },";
  Arena arena(game_of(game + "] }"));
  for (std::size_t i = 0; i <= 4096; ++i) arena.order(Spawn{.pose = Pose{in_rows(i)}});
  arena.step();
  for (std::uint64_t mage = 1; mage <= 4097; ++mage) arena.cast(EntityId{mage}, "one");
  EXPECT_THAT(arena.step().all<LimitReached>(),
              ElementsAre(Field(&LimitReached::reason, Refusal::world_full)));
}

TEST(WorldLimits, Reveals) {
  Arena arena(game_of("archetype.dot = { health = 1, body = { shape = 'point', on = false } }"));
  for (std::size_t i = 0; i <= 65'536; ++i) arena.order(Spawn{.pose = Pose{in_rows(i)}});
  arena.step();
  for (std::uint64_t id = 1; id <= 65'537; ++id) arena.order(Reveal{EntityId{id}, {}, 1s});
  EXPECT_THAT(arena.step().all<CommandRefused>(),
              ElementsAre(CommandRefused{65'536, Refusal::world_full}));
}

TEST(WorldLimits, SkillsInARow) {
  for (const auto& [setting, depth] : {std::pair("", 4), {"game.max_depth = 16\n", 16}}) {
    std::string game = setting;
    game += "archetype.mage = { health = 100, body.shape = 'point', skills = ['0'] }\n";
    for (int i = 0; i < 20; ++i) {
      game += "skill." + std::to_string(i) + " = { aim = 'self', damage = 1, cast = '" +
              std::to_string(i + 1) + "' }\n";
    }
    Arena arena(game_of(game + "skill.20 = { aim = 'self', damage = 1 }"));
    arena.cast(arena.spawn("mage", at(0, 0)), "0").step(30);
    EXPECT_EQ(std::ssize(arena.hits()), 1 + depth);
    EXPECT_THAT(arena.all<LimitReached>(),
                ElementsAre(Field(&LimitReached::reason, Refusal::too_deep)));
  }
}

TEST(WorldLimits, StatusesOnAnEntity) {
  std::string game = "archetype.dot = { health = 1, body.shape = 'point' }\n";
  for (int i = 0; i < 257; ++i) game += "status.s" + std::to_string(i) + ".duration = '1min'\n";
  Arena arena(game_of(game));
  const EntityId dot = arena.spawn("dot", at(0, 0));
  // The built-in ones are passed over, since some keep others off.
  std::vector<StatusId> own;
  for (std::uint32_t id = 0; const Status& status : arena.world().game().statuses) {
    if (status.name.find_first_of("0123456789") != std::string::npos) own.push_back(StatusId{id});
    ++id;
  }
  for (const StatusId status : std::span(own).first(256)) arena.order(GiveStatus{dot, status});
  EXPECT_THAT(arena.step().all<LimitReached>(), IsEmpty());
  EXPECT_THAT(arena.order(GiveStatus{dot, own.at(256)}).step().all<LimitReached>(),
              ElementsAre(Field(&LimitReached::reason, Refusal::world_full)));
  EXPECT_THAT(arena[dot].statuses, SizeIs(256));
}

TEST(WorldLimits, TargetsInAClaimAndWaypointsInARoute) {
  for (const std::size_t extra : {0U, 1U}) {
    Arena arena;
    const EntityId knight = arena.spawn("knight", at(0, 0));
    arena.order(ClaimHits{knight, 1, std::vector(64 + extra, knight)})
        .order(Route{knight, std::vector<GroundPoint>(256 + extra)});
    EXPECT_EQ(arena.step().refusals(), std::vector(2 * extra, Refusal::bad_value));
  }
}

TEST(WorldLimits, AFormulasResultIsHeldToTheLimit) {
  Arena arena(game_of(R"(
    attribute.power = 1e12
    archetype.mage = { health = 1, body.shape = "point", skills = ["smite"] }
    archetype.wall = { health = 1e15, body.shape = "point" }
    [skill.smite]
    aim = "unit"
    range = { power = 1 }
    cooldown = { power = "1s" }
    damage = { power = 1e9 }
  )"));
  const EntityId mage = arena.spawn("mage", at(0, 0));
  const EntityId beyond = arena.spawn("wall", at(0, 10'000.001));
  const EntityId within = arena.spawn("wall", at(0, -10'000));
  arena.order(Reveal{beyond, {}, 1min}).order(Reveal{within, {}, 1min}).step();
  arena.cast(mage, "smite", beyond).step().cast(mage, "smite", within).step();
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::out_of_range));
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(within, 1'000'000'000'000'000)));
  Kit kit;
  arena.world().read_kit(mage, kit);
  EXPECT_EQ(kit.skills.at(0).ready - arena.world().tick(), Tick{std::int64_t{365} * 86'400 * 30});
}

TEST(RefereeLimits, AMillionBodies) {
  auto judge = referee::Referee::create().value();
  ASSERT_TRUE(judge.take(referee::Advance{}));
  for (referee::Id id = 0; id < 1'000'000; ++id)
    ASSERT_TRUE(judge.take(referee::Place{id, in_rows(id)}));
  const auto refused = judge.take(referee::Place{1'000'000, at(0, 0)});
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().problem, "is one too many: a room has at most 1,000,000 bodies");
}

}  // namespace
}  // namespace riposte::test
