// Hits, contacts and solids where there are too many of them.
#include <map>
#include <set>

#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;

std::shared_ptr<const Game> pile_game(const std::string& settings) {
  return game_of("game = { teams = ['red', 'blue'], " + settings + R"( }
    [archetype.mage]
    health = 1000000
    body = { shape = "cylinder", radius = 0.4, height = 2 }
    collider.staff = { role = "hitbox", shape = "cylinder", radius = 3, height = 2, touches = "trigger", on = false }
    skills = ["nova", "arrow", "lightning"]
    [archetype.fencer]
    health = 1000000
    body = { shape = "cylinder", radius = 0.4, height = 2 }
    collider.sword = { role = "hitbox", shape = "cylinder", radius = 3, height = 2 }
    skills = ["slash"]
    [archetype.boulder]
    health = 1
    speed = 3
    solid = true
    body = { shape = "cylinder", radius = 0.4, height = 2 }
    [skill]
    nova = { aim = "self", area = { shape = "circle", radius = 5 }, damage = 1 }
    arrow = { projectile = { speed = 30, range = 1, radius = 3, pierce = 10000 }, damage = 1 }
    lightning = { aim = "unit", range = 9, chain = { jumps = 10000, range = 9 }, damage = 1 }
    slash = { hitboxes = ["sword"], active = "33ms", damage = 1 }
  )");
}

constexpr ArchetypeId mage_kind{0};
constexpr ArchetypeId fencer_kind{1};
constexpr ArchetypeId boulder_kind{2};

/// In a row, with their ids rising from 1 if they are the first.
void pile_up(Arena& arena, ArchetypeId kind, int count, double spacing = 0, TeamId team = {}) {
  for (int i = 0; i < count; ++i) arena.order(Spawn{kind, team, Pose{at(i * spacing, 0)}});
  arena.step(2);
}

void all_cast(Arena& arena, std::uint64_t count, std::string_view skill) {
  for (std::uint64_t id = 1; id <= count; ++id) {
    arena.cast(EntityId{id}, skill,
               skill == "lightning" ? AimedAt(EntityId{(id % count) + 1}) : AimedAt());
  }
}

std::map<EntityId, int> hits_by_caster(const Arena& arena) {
  std::map<EntityId, int> counts;
  for (const Hit& hit : arena.hits()) ++counts[hit.cast.caster];
  return counts;
}

TEST(HitsInAPile, AreAllKeptUpToTheLimit) {
  Arena arena(pile_game("max_hits = 9900"));
  pile_up(arena, mage_kind, 100);
  all_cast(arena, 100, "nova");
  EXPECT_THAT(arena.step().hits(), SizeIs(9900));
  EXPECT_THAT(arena.all<LimitReached>(), IsEmpty());
}

TEST(HitsInAPile, AreSharedEquallyPastIt) {
  for (const auto& [skill, each] :
       {std::pair("nova", 25), {"arrow", 25}, {"slash", 25}, {"lightning", 8}}) {
    SCOPED_TRACE(skill);
    Arena arena(pile_game("max_hits = 5000"));
    pile_up(arena, std::string_view(skill) == "slash" ? fencer_kind : mage_kind, 200, 0.001);
    all_cast(arena, 200, skill);
    const auto counts = hits_by_caster(arena.step(2));
    EXPECT_THAT(counts, SizeIs(200));
    EXPECT_THAT(counts, Each(Pair(::testing::_, each)));
    EXPECT_THAT(arena.all<LimitReached>(), SizeIs(200));
    EXPECT_THAT(arena.all<LimitReached>(),
                Each(Field(&LimitReached::reason, Refusal::too_many_hits)));
  }
}

TEST(HitsInAPile, GoToTheNearest) {
  Arena arena(pile_game("max_hits = 2000"));
  pile_up(arena, mage_kind, 100, 0.01);
  all_cast(arena, 100, "nova");
  EXPECT_THAT(arena.step().hits(), SizeIs(2000));
  for (const Hit& hit : arena.hits()) {
    const auto caster = static_cast<int>(hit.cast.caster);
    const int apart = std::abs(caster - static_cast<int>(hit.victim));
    EXPECT_LE(apart, caster > 10 && caster <= 90 ? 10 : 20);
  }
}

TEST(HitsInAPile, FallOnLowAndHighIdsAlike) {
  Arena arena(pile_game("max_hits = 4000"));
  pile_up(arena, mage_kind, 200);
  for (int round = 0; round < 10; ++round) {
    all_cast(arena, 200, "nova");
    arena.step();
  }
  const std::vector<Hit> hits = arena.hits();
  ASSERT_EQ(hits.size(), 40'000);
  const auto low =
      std::ranges::count_if(hits, [](const Hit& hit) { return hit.victim <= EntityId{100}; });
  EXPECT_NEAR(static_cast<double>(low), 20'000, 2000);
}

TEST(HitsInAPile, CostAFightElsewhereNothing) {
  Arena arena(pile_game("max_hits = 2000"));
  pile_up(arena, mage_kind, 200);
  const EntityId last = arena.spawn("mage", at(100, 0));
  for (int i = 0; i < 9; ++i) arena.spawn("mage", at(101, i * 0.1));
  all_cast(arena, 200, "nova");
  arena.cast(last, "nova").step();
  EXPECT_EQ(hits_by_caster(arena).at(last), 9);
  EXPECT_THAT(arena.all<LimitReached>(), SizeIs(200));
}

TEST(HitsInAPile, FindTheFewEnemiesAmongManyAllies) {
  Arena arena(pile_game("max_hits = 2000"));
  pile_up(arena, mage_kind, 300, 0, red);
  const EntityId enemy = arena.spawn("mage", at(4, 0), blue);
  all_cast(arena, 300, "nova");
  EXPECT_EQ(arena.step()[enemy].health, Health(1'000'000 - 300));
  EXPECT_THAT(arena.all<LimitReached>(), IsEmpty());
}

TEST(HitsInAPile, AreExplainedAsTheyWereCut) {
  Arena arena(pile_game("max_hits = 1000"));
  pile_up(arena, mage_kind, 100, 0.01);
  std::vector<Command> casts;
  for (std::uint64_t id = 1; id <= 100; ++id) casts.emplace_back(Cast{EntityId{id}});
  Inquiry inquiry{EntityId{1}};
  arena.world().step(casts, &inquiry);
  const std::vector<Nearby>& nearby = inquiry.evidence.at(0).nearby;
  EXPECT_EQ(std::ranges::count(nearby, Finding::hit, &Nearby::finding), 10);
  EXPECT_EQ(std::ranges::count(nearby, Finding::passed_over, &Nearby::finding), 89);
}

TEST(Searches, ThatMissByHeightAreChargedTheSameWithoutSimd) {
  // Each is charged for the 200 in the stack, of 16 tests for each of `max_hits`.
  for (const auto& [max_hits, cut] : {std::pair("2500", 0U), {"1250", 99U}}) {
    const auto game = game_of(std::string("game.max_hits = ") + max_hits + R"(
      archetype.mage = { health = 9, body.shape = "point", skills = ["low"] }
      skill.low = { aim = "self", area = { shape = "circle", radius = 2, height = [0, 1] }, damage = 1 }
    )");
    std::vector<Command> spawns;
    std::vector<Command> casts;
    for (std::int32_t i = 1; i <= 200; ++i) {
      spawns.emplace_back(Spawn{.pose = Pose{{{}, Length(i * 5000), {}}}});
      casts.emplace_back(Cast{static_cast<EntityId>(i)});
    }
    for (const bool simd : {true, false}) {
      World world = World::create(game, {7, simd}).value();
      world.step(spawns);
      EXPECT_EQ(std::ranges::count_if(
                    world.step(casts),
                    [](const Event& event) { return std::holds_alternative<LimitReached>(event); }),
                cut);
    }
  }
}

TEST(Searches, GiveUpASweepThatGrazesForTooLong) {
  // The blade goes ten times round the tower in one tick, a centimetre clear of it.
  for (const auto& [max_hits, cut] : {std::pair("10000", 0U), {"1000", 1U}}) {
    Arena arena(game_of(std::string("game.max_hits = ") + max_hits + R"(
      archetype.tower = { health = 9, body = { shape = "cylinder", radius = 2.89, height = 2 } }
      [archetype.fencer]
      health = 9
      body.shape = "point"
      collider.blade = { role = "hitbox", shape = "cylinder", radius = 0.1, height = 1, at = [0, 0, 3] }
      skills = ["spin"]
      [skill.spin]
      hitboxes = ["blade"]
      active = "33ms"
      keyframes = [{ time = "0ms", yaw = 0 }, { time = "33ms", yaw = 3600 }]
      damage = 1
    )"));
    arena.spawn("tower", at(0, 0));
    arena.cast(arena.spawn("fencer", at(0, 0)), "spin").step(2);
    EXPECT_THAT(arena.hits(), IsEmpty());
    EXPECT_THAT(arena.all<LimitReached>(), SizeIs(cut));
  }
}

TEST(Piles, AreCutEvenUnderAPinButNotInAnOldJournal) {
  for (const auto& [version, hits] : {std::pair(rules_version, 1000U), {1U, 9900U}}) {
    Arena arena(pile_game("max_hits = 1000, rules = 1"));
    arena.world().set_rules_version(version);
    pile_up(arena, mage_kind, 100);
    all_cast(arena, 100, "nova");
    EXPECT_THAT(arena.step().hits(), SizeIs(hits));
  }
}

TEST(Piles, PlayTheSameWithoutSimdAndAfterARestore) {
  const auto game = pile_game("max_hits = 3000, max_contacts = 2000");
  World world = World::create(game, {7}).value();
  World scalar = World::create(game, {7, false}).value();
  std::mt19937_64 random(7);
  std::uniform_real_distribution<double> place(-2, 2);
  std::set<Refusal> limits;
  for (int tick = 0; tick < 12; ++tick) {
    std::vector<Command> commands;
    commands.reserve(1000);
    for (std::uint32_t i = 0; i < 30; ++i)
      commands.emplace_back(
          Spawn{ArchetypeId{i % 3}, TeamId{i / 10}, Pose{at(place(random), place(random))}});
    for (std::uint64_t id = 1; std::cmp_less_equal(id, 30 * tick); ++id) {
      commands.emplace_back(Walk{EntityId{id}, degrees(place(random) * 90)});
      commands.emplace_back(
          Cast{EntityId{id}, SkillId{id % 3 == 2 ? 3 : static_cast<std::uint32_t>(id % 2)}});
    }
    World restored(Checkpoint::decode(world.save().encode(), game).value());
    const Events& events = world.step(commands);
    ASSERT_TRUE(scalar.step(commands) == events && restored.step(commands) == events) << tick;
    ASSERT_TRUE(scalar.hash() == world.hash() && restored.hash() == world.hash()) << tick;
    for (const Event& event : events) {
      if (const auto* limit = std::get_if<LimitReached>(&event)) limits.insert(limit->reason);
    }
  }
  EXPECT_THAT(limits, ElementsAre(Refusal::too_many_hits, Refusal::too_many_contacts));
}

TEST(ContactsInAPile, AreAllReportedUpToTheLimit) {
  // Each sword is also near its own fencer.
  for (const auto& [limit, all] : {std::pair("10000", true), {"9999", false}}) {
    Arena arena(pile_game(std::string("max_contacts = ") + limit));
    pile_up(arena, fencer_kind, 100);
    EXPECT_EQ(arena.all<Contact>().size() == std::size_t{2} * 9900, all);
    EXPECT_THAT(arena.all<LimitReached>(), SizeIs(all ? 0 : 2));
  }
}

TEST(ContactsInAPile, SettleSpareOthersAndEndInPairs) {
  Arena arena(pile_game("max_contacts = 5000"));
  pile_up(arena, fencer_kind, 300, 0.001);
  const std::size_t begun = arena.step(3).all<Contact>().size();
  EXPECT_LE(begun, 2 * 2 * 16 * 300);
  EXPECT_THAT(arena.step(3).all<Contact>(), SizeIs(begun));
  EXPECT_THAT(arena.all<Contact>(), Each(Field(&Contact::entered, true)));
  std::map<EntityId, int> counts;
  for (const Contact& contact : arena.all<Contact>()) ++counts[contact.own.entity];
  EXPECT_THAT(counts, SizeIs(300));
  EXPECT_THAT(counts, Each(Pair(::testing::_, ::testing::Ge(16))));

  arena.spawn("fencer", at(100, 0));
  arena.spawn("mage", at(101, 0));
  EXPECT_THAT(arena.all<Contact>(), SizeIs(begun + 2));
  for (std::uint64_t id = 1; id <= 150; ++id) arena.order(Despawn{EntityId{id}});
  arena.step();
  for (std::uint64_t id = 151; id <= 302; ++id) arena.order(Despawn{EntityId{id}});
  const std::vector<Contact> contacts = arena.step().all<Contact>();
  EXPECT_EQ(2 * std::ranges::count(contacts, true, &Contact::entered), std::ssize(contacts));
}

TEST(ContactsInAPile, OfBodiesThatIgnoreEachOtherAreExact) {
  Arena arena(pile_game("max_contacts = 5000"));
  pile_up(arena, mage_kind, 3000);
  arena.spawn("fencer", at(1, 0));
  EXPECT_THAT(arena.all<Contact>(), SizeIs(2 * 3000));
  EXPECT_THAT(arena.all<LimitReached>(), IsEmpty());
}

TEST(SolidsInAPile, StillStopThoseElsewhere) {
  Arena arena(pile_game("max_contacts = 16"));
  pile_up(arena, boulder_kind, 200, 0.001);
  const EntityId walker = arena.spawn("boulder", at(100, 0));
  arena.spawn("boulder", at(100, 2));
  for (std::uint64_t id = 1; id <= 201; ++id) arena.order(Walk{EntityId{id}, 0_deg});
  arena.step(30);
  EXPECT_EQ(arena[walker].pose.at, at(100, 1.196));
  EXPECT_GT(arena[EntityId{1}].pose.at.z, 2_m);
}

}  // namespace
}  // namespace riposte::test
