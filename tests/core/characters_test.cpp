// Exporting a character from one world, and importing it into another.
#include "game_file/game_file.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::string_view traveller = R"(
  [game]
  teams = ["red", "blue"]
  global_cooldown = "300ms"
  [attribute]
  power = 10
  [archetype.hero]
  health = 400
  respawn = "1s"
  body = { shape = "cylinder", radius = 0.4, height = 1.8 }
  resource.mana = { max = 100, regeneration = 7.3 }
  skills = ["dart", "call", "curse", "shot"]
  passives = ["mending"]
  [archetype.pet]
  health = 10
  body.shape = "point"
  [skill.dart]
  aim = "self"
  windup = "200ms"
  cooldown = "1250ms"
  charges = 2
  cost.mana = 30
  targets = ["self"]
  status = "ward"
  [skill.call]
  aim = "self"
  summon = { archetype = "pet", lasts = "3s" }
  [skill.curse]
  aim = "unit"
  range = 50
  status = "poison"
  [skill.shot]
  projectile = { speed = 10, range = 30, radius = 0.2 }
  damage = 1000
  [status.ward]
  duration = "2s"
  shield = 20
  fade = "1s"
  [status.mending]
  pulse = "700ms"
  heal = 3
  add.max_health = 100
  [status.poison]
  duration = "4s"
  pulse = "250ms"
  damage = { base = 10, power = 0.37 }
  slow = 0.3)";

std::shared_ptr<const Game> traveller_with(std::string_view old, std::string_view fresh) {
  std::string toml(traveller);
  for (std::size_t at = toml.find(old); at != std::string::npos;
       at = toml.find(old, at + fresh.size()))
    toml.replace(at, old.size(), fresh);
  return game_of(toml);
}

EntityId import_into(World& world, Import import) {
  const std::vector<Command> commands{std::move(import)};
  for (const Event& event : world.step(commands)) {
    const auto* spawned = std::get_if<Spawned>(&event);
    if (spawned != nullptr && spawned->command == 0) return spawned->entity;
  }
  throw std::runtime_error("it was not imported");
}

/// All of it that time changes, with times as they are left.
std::vector<std::int64_t> outlook_of(EntityId id, const World& world) {
  const auto left = [&](Tick time) { return std::max(time - world.tick(), Tick{}).count; };
  const EntityView view = world.find(id).value();
  std::vector<std::int64_t> all{view.health.count, view.shield.count,
                                world.gait_of(id).speed.count};
  for (const StatusView& status : view.statuses) all.push_back(left(status.ends.value_or(Tick{})));
  Kit kit;
  world.read_kit(id, kit);
  for (const SkillView& skill : kit.skills)
    all.insert(all.end(), {skill.charges, left(skill.ready)});
  for (const PoolView& pool : kit.pools) all.push_back(pool.amount);
  all.push_back(std::ssize(world.export_character(id).value().members));
  return all;
}

void expect_to_go_on_alike_when_restored(World& world) {
  World restored(Checkpoint::decode(world.save().encode(), world.shared_game()).value());
  for (int later = 0; later < 10; ++later) {
    ASSERT_TRUE(restored.step() == world.step()) << world.tick();
    ASSERT_EQ(restored.hash(), world.hash()) << world.tick();
  }
}

TEST(AnyTick, ExportImportAndExportAgainGiveTheSameCharacter) {
  for (const std::uint64_t seed : seeds_or("1")) {
    for (const char* file :
         {"examples/cookbook/game.toml", "examples/moba/game.toml", "examples/raid/game.toml",
          "tests/data/brawl.toml", "tests/data/ground_brawl.toml"}) {
      SCOPED_TRACE("RIPOSTE_SEEDS=" + std::to_string(seed) + ", " + file);
      const auto game = load_game(source_file(file)).value();
      std::mt19937_64 random(seed);
      World source = World::create(game, {seed}).value();
      std::vector<EntityView> entities;
      std::size_t with_others = 0;
      int in_walls = 0;
      for (int tick = 0; tick < 900; ++tick) {
        source.step(random_commands(source, game->npcs.size() + 25, random));
        source.list(entities);
        const auto exported =
            entities.empty() ? std::nullopt
                             : source.export_character(entities[random() % entities.size()].id);
        if (!exported) continue;
        with_others += exported->others.size();

        // One that leaps over a wall, say, arrives at a spawn point instead.
        const Pose pose = source.find(exported->members.front()).value().pose;
        if (!source.preview({.character = exported->bytes, .pose = pose})) {
          ++in_walls;
          continue;
        }

        World destination(source.save());
        const EntityId id = import_into(destination, {exported->bytes});
        ASSERT_EQ(destination.export_character(id).value().bytes, exported->bytes) << tick;
        if (tick % 20 == 0) expect_to_go_on_alike_when_restored(destination);
      }
      EXPECT_GT(with_others, 0);
      EXPECT_LT(in_walls, 45);
    }
  }
}

TEST(AnyTick, CooldownsPulsesAndRegenerationKeepTheirTimes) {
  Arena arena(game_of(traveller));
  const EntityId hero = arena.spawn("hero", at(0, 0), red);
  const EntityId enemy = arena.spawn("hero", at(0, 9), blue);
  for (int tick = 0; tick < 200; ++tick) {
    if (tick % 17 == 1) arena.cast(hero, "dart");
    if (tick == 45) arena.cast(hero, "call");
    if (tick % 90 == 5) arena.cast(enemy, "curse", hero);
    if (tick == 150) arena.order(DealDamage{hero, 1000_hp});
    arena.step();

    World stayed(arena.world().save());
    World went = World::create(game_of(traveller)).value();
    const EntityId there = import_into(went, {stayed.export_character(hero).value().bytes});
    // A cancel keeps a recovery, but these skills have none.
    std::vector<Command> cancel{Cancel{hero}};
    for (int later = 0; later < 130; ++later) {
      stayed.step(std::exchange(cancel, {}));
      went.step();
      ASSERT_EQ(outlook_of(there, went), outlook_of(hero, stayed)) << tick << " + " << later;
    }
  }
}

TEST(Characters, LeaveTheirProjectilesBehindWithTheirCredit) {
  Arena arena(game_of(traveller));
  const EntityId hero = arena.spawn("hero", at(0, 0), red);
  const EntityId enemy = arena.spawn("hero", at(0, 9), blue);
  arena.cast(hero, "call").run_for(400ms).cast(hero, "shot").step(3);
  const ExportedCharacter exported = arena.world().export_character(hero).value();
  arena.order(Withdraw{hero}).run_for(1s);

  EXPECT_THAT(arena.all<Despawned>(),
              ElementsAre(Despawned{hero}, Despawned{exported.members.at(1)}));
  EXPECT_THAT(arena.all<Died>(), ElementsAre(Died{enemy, hero, SkillId{3}}));
  Arena other(game_of(traveller));
  other.order(Import{exported.bytes}).step();
  std::vector<HazardView> hazards;
  other.world().list(hazards);
  EXPECT_THAT(hazards, IsEmpty());
}

class PoisonedHero : public ::testing::Test {
 protected:
  PoisonedHero() {
    Arena arena(game_of(traveller));
    const EntityId hero = arena.spawn("hero", at(0, 0), red);
    const EntityId enemy = arena.spawn("hero", at(0, 9), blue);
    arena.order(SetAttribute{
        enemy, AttributeId{static_cast<std::uint32_t>(arena.world().game().attributes.size() - 1)},
        100});
    arena.order(SetHealth{hero, 60_hp}).cast(hero, "call").cast(enemy, "curse", hero).step(2);
    bytes = arena.world().export_character(hero).value().bytes;
  }

  std::string bytes;
};

TEST_F(PoisonedHero, IsHurtByItsCastersPowerInAWorldThatLacksThatCaster) {
  Arena arena(game_of(traveller));
  arena.order(Import{bytes}).run_for(300ms);
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(EntityId{1}, 47)));
  EXPECT_EQ(arena.hits().at(0).cast.caster, EntityId{3});
}

TEST_F(PoisonedHero, IsKilledByItsCasterIfThatOneIsThere) {
  Arena arena(game_of(traveller));
  const EntityId caster = arena.spawn("hero", at(5, 5), blue);
  arena.order(Import{.character = bytes, .others = {caster}}).run_for(1500ms);
  EXPECT_THAT(arena.all<Died>(), ElementsAre(Died{EntityId{2}, caster, SkillId{2}}));
}

TEST_F(PoisonedHero, KeepsItsTimesAtAnotherTickRate) {
  Arena arena(traveller_with("[game]", "[game]\ntick_rate = 120"));
  arena.order(Import{bytes}).run_for(600ms);
  std::vector<std::int64_t> ticks;
  for (const auto& [tick, hit] : arena.timed<Hit>()) ticks.push_back(tick);
  EXPECT_THAT(ticks, ElementsAre(29, 59));
  Kit kit;
  arena.world().read_kit(EntityId{1}, kit);
  EXPECT_EQ(kit.pools.at(0).amount, 100);
}

TEST_F(PoisonedHero, LoadsByNameAndSaysWhatHasGone) {
  Arena arena(traveller_with("poison", "venom"));
  EXPECT_THAT(arena.world().preview({bytes}).value().notes,
              ElementsAre("the status \"poison\" no longer exists"));
  arena.order(Import{bytes}).step();
  EXPECT_EQ(arena[EntityId{1}].health, 60_hp);
  EXPECT_EQ(arena[EntityId{1}].statuses.size(), 1);

  Arena petless(traveller_with("pet", "cub"));
  EXPECT_THAT(petless.world().preview({bytes}).value().notes,
              ElementsAre("the archetype \"pet\" no longer exists"));
  EXPECT_EQ(petless.order(Import{bytes}).step().all<Spawned>().size(), 1);

  EXPECT_EQ(Arena(traveller_with("hero", "knight")).world().preview({bytes}).error().problem,
            "is of the archetype \"hero\", which the game lacks");
}

TEST_F(PoisonedHero, TakesAPassivesNewNumbers) {
  Arena arena(traveller_with("add.max_health = 100", "multiply.max_health = 2"));
  arena.order(Import{bytes}).step();
  EXPECT_EQ(arena[EntityId{1}].max_health, 800_hp);
  EXPECT_EQ(arena[EntityId{1}].health, 60_hp);
}

TEST_F(PoisonedHero, BringsItsPetAlongToAnotherPlaceAndTeam) {
  Arena arena(game_of(traveller));
  arena.order(Import{bytes, Pose{at(100, 100)}, blue}).step();
  EXPECT_EQ(arena[EntityId{1}].pose.at, at(100, 100));
  EXPECT_NEAR(arena[EntityId{2}].pose.at.x.count, 100'000, 1000);
  EXPECT_EQ(arena[EntityId{2}].team, blue);
  EXPECT_EQ(arena[EntityId{2}].owner, EntityId{1});
}

TEST_F(PoisonedHero, IsRefusedIfItsBytesAreCutShort) {
  Arena arena(game_of(traveller));
  arena.order(Import{bytes.substr(0, bytes.size() - 1)}).step();
  EXPECT_THAT(arena.refusals(), ElementsAre(Refusal::bad_value));
}

}  // namespace
}  // namespace riposte::test
