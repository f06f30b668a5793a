#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

TEST(DamageFunction, ReplacesTheGamesOwnRules) {
  const auto game = std::make_shared<Game>(*duel());
  game->damage_function = [](const DamageCase& hit) {
    return hit.usual + Health(static_cast<std::int64_t>(
                           hit.caster_attributes[static_cast<std::size_t>(AttributeId::speed)]));
  };
  Arena arena(game);
  const auto knight = arena.spawn("knight", at(0, 0));
  const auto dummy = arena.spawn("dummy", at(0, 1));
  EXPECT_THAT(arena.cast(knight, "jab").step().hits(), ElementsAre(HitOn(dummy, 21)));
}

TEST(Criticals, ComeAtTheirChanceAndRepeatWithTheSeed) {
  const auto criticals = [](std::uint64_t seed) {
    Arena arena(duel(), seed);
    const auto knight = arena.spawn("knight", at(0, 0));
    const auto dummy = arena.spawn("dummy", at(0, 1));
    arena.order(SetAttribute{knight, AttributeId::critical_chance, 0.25});
    for (int i = 0; i < 1000; ++i) arena.order(SetHealth{dummy, 100_hp}).cast(knight, "jab").step();
    std::vector<bool> found;
    for (const Hit& hit : arena.hits()) found.push_back(hit.critical && hit.damage == 30_hp);
    return found;
  };
  EXPECT_NEAR(static_cast<double>(std::ranges::count(criticals(1), true)), 250, 40);
  EXPECT_EQ(criticals(1), criticals(1));
  EXPECT_NE(criticals(1), criticals(2));
}

TEST(Trades, DoNotDependOnWhoJoinedFirst) {
  const auto game = game_of(R"(
    archetype.vampire = { health = 100, body.shape = "point", skills = ["bite"] }
    status.weak.multiply.damage_dealt = 0.5
    skill.bite = { area = { shape = "circle", radius = 2 }, damage = { health = 0.6 }, drain = 0.5, status = "weak" }
  )");
  Arena arena(game);
  const auto first = arena.spawn("vampire", at(0, 0));
  const auto second = arena.spawn("vampire", at(1, 0));
  arena.cast(first, "bite").cast(second, "bite").step();
  EXPECT_EQ(arena[first].health, 70_hp);
  EXPECT_EQ(arena[second].health, 70_hp);
}

TEST(ChainReactions, StopAtTheirLimitAndSaySo) {
  Arena arena(game_of(R"(
    game.max_depth = 16
    archetype.keg = { health = 1000000000, body.shape = "point", skills = ["boom"], passives = ["fuse"] }
    status.fuse.reactions = [{ on = "hurt", cast = "boom" }]
    skill.boom = { aim = "self", area = { shape = "circle", radius = 2 }, damage = 1 }
  )"));
  for (int i = 0; i < 3; ++i) arena.spawn("keg", at(0, 0));
  arena.cast(EntityId{1}, "boom").step();
  EXPECT_THAT(arena.all<LimitReached>(),
              ::testing::Contains(Field(&LimitReached::reason, Refusal::world_full)));
}

TEST(Settings, ThatMakeNoSenseAreRefused) {
  Arena arena;
  const auto knight = arena.spawn("knight", at(0, 0));
  arena.order(SetAttribute{knight, AttributeId::speed, std::nan("")})
      .order(SetAttribute{knight, AttributeId::health, 5});
  arena.order(SetSkill{knight, SkillId{0}, -1})
      .order(SetHealth{knight, 0_hp})
      .order(SetResource{knight, ResourceId{0}, 1});
  arena.order(Route{knight, std::vector<GroundPoint>(max_waypoints + 1)}).step();
  EXPECT_EQ(arena.refusals(), std::vector(6, Refusal::bad_value));
}

}  // namespace
}  // namespace riposte::test
