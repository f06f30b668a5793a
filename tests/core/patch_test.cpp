// Moving a world to another game between two ticks.
#include "game_file/game_file.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(AnyTick, APatchToTheSameGameChangesNothing) {
  for (const std::uint64_t seed : seeds_or("1")) {
    for (const char* file :
         {"examples/cookbook/game.toml", "examples/moba/game.toml", "examples/brawler/game.toml",
          "tests/data/brawl.toml", "tests/data/ground_brawl.toml"}) {
      SCOPED_TRACE("RIPOSTE_SEEDS=" + std::to_string(seed) + ", " + file);
      const auto game = load_game(source_file(file)).value();
      const auto twin = load_game(source_file(file)).value();
      std::mt19937_64 random(seed);
      World plain = World::create(game, {seed}).value();
      World patched = World::create(game, {seed}).value();
      for (int tick = 0; tick < 600; ++tick) {
        std::vector<std::string> notes;
        if (tick % 7 == 0) patched = patched.patched(twin, notes).value();
        ASSERT_THAT(notes, IsEmpty());
        ASSERT_EQ(patched.hash(), plain.hash()) << tick;
        const std::vector<Command> commands =
            random_commands(plain, game->npcs.size() + 25, random);
        ASSERT_TRUE(patched.step(commands) == plain.step(commands)) << tick;
      }
    }
  }
}

class Patch : public ::testing::Test {
 protected:
  /// Gives the notes, or else the flaws.
  std::vector<std::string> change(std::string_view old, std::string_view fresh) {
    std::string next = toml;
    next.replace(next.find(old), old.size(), fresh);
    std::vector<std::string> said;
    const auto game = game_of(next);
    auto patched = arena.world().patched(game, said);
    if (!patched) {
      for (const Flaw& flaw : patched.error()) said.push_back(flaw.field + " " + flaw.problem);
      return said;
    }
    // What a journal would store of it must load, and go on alike.
    World restored(Checkpoint::decode(patched->save().encode(), game).value());
    World copy(patched->save());
    for (int tick = 0; tick < 20; ++tick) EXPECT_TRUE(restored.step() == copy.step());
    arena.world() = std::move(*patched);
    toml = next;
    return said;
  }

  std::string toml = R"(
    [game]
    teams = ["red", "blue"]
    bounds = [[-50, -50], [50, 50]]
    [archetype.hero]
    health = 100
    speed = 6
    body = { shape = "cylinder", radius = 0.4, height = 1.8 }
    skills = ["poke", "bolt"]
    passives = []
    [skill.poke]
    aim = "unit"
    range = 30
    cooldown = "10s"
    damage = 10
    [skill.bolt]
    projectile = { speed = 10, range = 30, radius = 0.2 }
    damage = 20
    [status.chill]
    duration = "5s"
    slow = 0.5
    [status.sturdy]
    add.max_health = 50
    [[wall]]
    name = "door"
    points = [[20, 0], [20, 5]]
    [trigger.camp]
    shape = "box"
    size = [2, 2, 2])";
  Arena arena{game_of(toml)};
  EntityId ann = arena.spawn("hero", at(0, 0), red);
  EntityId bob = arena.spawn("hero", at(0, 9), blue);
};

TEST_F(Patch, GivesAProjectileInFlightItsNewDamage) {
  arena.cast(ann, "bolt").step(5);
  EXPECT_THAT(change("damage = 20", "damage = 35"), IsEmpty());
  EXPECT_THAT(arena.run_for(1s).hits(), ElementsAre(HitOn(bob, 35)));
}

TEST_F(Patch, KeepsCooldownsAndContactsThoughEveryIdChanges) {
  arena.cast(ann, "poke", bob).step();
  EXPECT_THAT(change("[archetype.hero]", R"(
    [skill.first]
    aim = "self"
    [trigger.far]
    shape = "box"
    size = [1, 1, 1]
    at = [40, 0, 40]
    [archetype.first]
    health = 1
    body.shape = "point"
    [archetype.hero])"),
              IsEmpty());
  arena.cast(ann, "poke", bob).step(5);
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::cooldown));
  EXPECT_EQ(arena[ann].archetype, ArchetypeId{1});
  EXPECT_EQ(arena.all<Contact>().size(), 2);
}

TEST_F(Patch, ChangesAStatusThatIsHeldAndKeepsItsEnd) {
  arena.order(GiveStatus{ann, StatusId{0}}).step();
  const std::vector<StatusView> before = arena[ann].statuses;
  change("slow = 0.5", "slow = 0.25");
  EXPECT_EQ(arena.world().gait_of(ann).speed, Speed{4500});
  EXPECT_EQ(arena[ann].statuses, before);
}

TEST_F(Patch, AddsAndTakesAwayPassives) {
  change("passives = []", "passives = ['sturdy']");
  EXPECT_EQ(arena[ann].max_health, 150_hp);
  change("passives = ['sturdy']", "passives = []");
  EXPECT_EQ(arena[ann].max_health, 100_hp);
}

TEST_F(Patch, DropsAndNamesWhatHasGone) {
  arena.order(GiveStatus{ann, StatusId{0}}).cast(ann, "bolt").step(2);
  EXPECT_THAT(change("status.chill", "status.frost"),
              ElementsAre("the status \"chill\" no longer exists"));
  EXPECT_THAT(arena[ann].statuses, IsEmpty());
  change("projectile = { speed = 10, range = 30, radius = 0.2 }",
         "area = { shape = 'circle', radius = 1 }");
  EXPECT_THAT(arena.run_for(2s).hits(), IsEmpty());
}

TEST_F(Patch, MovesANamedWallUnlessTheRoomHasChangedIt) {
  change("[[20, 0], [20, 5]]", "[[25, 0], [25, 5]]");
  EXPECT_EQ(arena.world().named_walls().at(0).points.at(0).x, 25_m);
  arena.order(SetWall{{.name = "door"}}).step();
  change("[[25, 0], [25, 5]]", "[[30, 0], [30, 5]]");
  EXPECT_THAT(arena.world().named_walls(), IsEmpty());
}

TEST_F(Patch, LengthensAndShortensHistory) {
  arena.step(100);
  const Area round_bob{Circle{1_m}, at(0, 9)};
  change("[game]", "[game]\nhistory = '2s'");
  EXPECT_THAT(arena.world().query(round_bob, {Tick{50}}).value(), ElementsAre(bob));
  change("history = '2s'", "");
  EXPECT_FALSE(arena.world().query(round_bob, {Tick{50}}));
}

TEST_F(Patch, SaysThatAStartingNpcsNewTeamIsOnlyForNewRooms) {
  change("[[wall]]", "[[npc]]\narchetype = 'hero'\nteam = 'red'\n[[wall]]");
  EXPECT_THAT(change("team = 'red'", "team = 'blue'"),
              ElementsAre(::testing::HasSubstr("only to new rooms")));
}

TEST_F(Patch, TakesOffTheBarASkillThatNoStatusLendsAnyMore) {
  change("slow = 0.5", "grants = ['nova']\n[skill.nova]\naim = 'self'\ncooldown = '1h'");
  arena.order(GiveStatus{ann, StatusId{0}}).step().cast(ann, "nova").step(2);
  ASSERT_EQ(arena.all<CastStarted>().size(), 1);
  change("grants = ['nova']", "");
  Kit kit;
  arena.world().read_kit(ann, kit);
  EXPECT_EQ(kit.skills.size(), 2);
}

TEST_F(Patch, IsRefusedWholeAndSaysWhy) {
  const std::uint64_t hash = arena.world().hash();
  EXPECT_THAT(change("[game]", "[game]\ntick_rate = 60"),
              ElementsAre("game.tick_rate cannot change in an open room"));
  EXPECT_THAT(change("archetype.hero", "archetype.knight"),
              ElementsAre("archetype.hero has gone, but entity 1 is still one"));
  EXPECT_THAT(change("\"blue\"", "\"green\""),
              ElementsAre("game.teams lacks \"blue\", which still has members in the room"));
  EXPECT_THAT(change("[50, 50]", "[50, 6]"),
              ElementsAre("game.bounds would leave entity 2 outside the world"));
  EXPECT_EQ(arena.world().hash(), hash);
}

}  // namespace
}  // namespace riposte::test
