#include <map>
#include <set>

#include "storage/state_hash.hpp"
#include "storage/world_codec.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"
#include "support/format_1.hpp"

namespace riposte::test {
namespace {

std::shared_ptr<const Game> brawl_game() {
  static const auto game = game_of(contents_of(source_file("tests/data/brawl.toml")));
  return game;
}

/// Watches a brawl, with none of the core's own code for walls.
class Inspector {
 public:
  void watch(const World& world, const Events& events) {
    for (const Event& event : events) {
      ++kinds[event.index()];
      std::visit([&](const auto& kind) { see(kind); }, event);
    }
    std::vector<EntityView> entities;
    world.list(entities);
    for (const EntityView& entity : entities) inspect(entity, world.game());
    for (const auto& [own, other] : touching_)
      ASSERT_TRUE(own.first == EntityId::none || world.find(own.first))
          << "a contact outlived its owner";
  }

  std::map<std::size_t, int> kinds;

 private:
  using Side = std::pair<EntityId, std::uint32_t>;

  void see(const Died& died) { ASSERT_TRUE(dead_.insert(died.entity).second) << "died twice"; }
  void see(const Respawned& respawned) {
    ASSERT_EQ(dead_.erase(respawned.entity), 1) << "respawned alive";
  }
  static void see(const Hit& hit) {
    ASSERT_TRUE(hit.damage >= 0_hp && hit.healing >= 0_hp && hit.absorbed >= 0_hp);
  }
  void see(const Contact& contact) {
    const std::pair<Side, Side> sides{{contact.own.entity, contact.own.index},
                                      {contact.other.entity, contact.other.index}};
    ASSERT_TRUE(contact.entered ? touching_.insert(sides).second : touching_.erase(sides) == 1)
        << "enters and exits do not alternate";
  }
  void see(const auto& /*other*/) {}

  void inspect(const EntityView& entity, const Game& game) {
    ASSERT_TRUE(0_hp <= entity.health && entity.health <= entity.max_health) << entity.health;
    ASSERT_EQ(entity.health == 0_hp, dead_.contains(entity.id));
    const Position at = entity.pose.at;
    ASSERT_TRUE(std::abs(at.x.count) <= 9000 && std::abs(at.z.count) <= 9000) << at;

    // It is not in a wall, and has not passed through one since the last tick.
    const auto* cylinder = std::get_if<Cylinder>(&game[entity.archetype].colliders[0].body.shape);
    const double radius = cylinder != nullptr ? cylinder->radius.count : 320;
    const auto before = last_.find(entity.id);
    const Position from = before != last_.end() && before->second.placed == entity.placed
                              ? before->second.pose.at
                              : at;
    for (const Wall& wall : game.walls) {
      for (std::size_t i = 0; i < wall.points.size(); ++i) {
        const GroundPoint a = wall.points[i];
        const GroundPoint b = wall.points[std::min(i + 1, wall.points.size() - 1)];
        ASSERT_GE(distance(a, b, at.x.count, at.z.count), radius + (wall.thickness.count / 2.0))
            << entity.id << " at " << at;
        ASSERT_GT(distance(a, b, (at.x + from.x).count / 2.0, (at.z + from.z).count / 2.0),
                  (wall.thickness.count / 2.0) + 100);
      }
    }
    last_[entity.id] = entity;
  }

  static double distance(GroundPoint a, GroundPoint b, double x, double z) {
    const double dx = (b.x - a.x).count;
    const double dz = (b.z - a.z).count;
    const double share = std::clamp(
        (((x - a.x.count) * dx) + ((z - a.z.count) * dz)) / std::max((dx * dx) + (dz * dz), 1.0),
        0.0, 1.0);
    return std::hypot(a.x.count + (dx * share) - x, a.z.count + (dz * share) - z);
  }

  std::set<EntityId> dead_;
  std::set<std::pair<Side, Side>> touching_;
  std::map<EntityId, EntityView> last_;
};

TEST(Brawl, HoldsItsInvariants) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    std::mt19937_64 random(seed);
    World world = World::create(brawl_game(), {seed}).value();
    Inspector inspector;
    for (int tick = 0; tick < 1200; ++tick) {
      ASSERT_NO_FATAL_FAILURE(
          inspector.watch(world, world.step(random_commands(world, 30, random))))
          << "seed " << seed << ", tick " << tick;
    }
    EXPECT_GT(inspector.kinds[Event(Died{}).index()], 50);
    // These commands are release 1's, so they ask for no path, and no script runs.
    EXPECT_EQ(inspector.kinds.size(), Event(PathPlanned{}).index());
  }
}

std::uint64_t digest(std::uint64_t sum, std::string_view bytes) {
  for (const char byte : bytes) sum = (sum * 1'000'003) + static_cast<std::uint8_t>(byte);
  return sum;
}

/// Gives a digest of its events.
std::uint64_t play_brawl(World& world) {
  std::mt19937_64 random(7);
  std::uint64_t events = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    Format1Writer written;
    written.put(world.step(random_commands(world, 40, random)));
    events = digest(events, written.bytes);
  }
  return events;
}

TEST(Brawl, GivesRelease1sEventsUnderItsRules) {
  World world = World::create(brawl_game(), {7}).value();
  world.set_rules_version(1);
  EXPECT_EQ(play_brawl(world), 0x5b3ae91256e0b00fU);
}

// `./dev test --all` runs this as built by GCC and by Clang. Only a change of the rules or of the
// format may change it.
TEST(Brawl, EndsInThePinnedStateWithAndWithoutSimd) {
  for (const bool simd : {true, false}) {
    World world = World::create(brawl_game(), {7, simd}).value();
    const std::uint64_t events = play_brawl(world);
    EXPECT_EQ(events, 0x628fec1e31fdb0fdU) << std::hex << events;
    EXPECT_EQ(world.hash(), 0x79f37cb4415d5dfaU) << std::hex << world.hash();
    EXPECT_EQ(digest(0, world.save().encode()), 0x3609ecb574d728b1U)
        << std::hex << digest(0, world.save().encode());
  }
}

TEST(Brawl, RunsOnAlikeFromAnyCheckpoint) {
  std::mt19937_64 random(3);
  World original = World::create(brawl_game(), {3}).value();
  World restored(original.save());
  for (int tick = 0; tick < 600; ++tick) {
    const std::vector<Command> commands = random_commands(original, 30, random);
    const std::uint64_t before = original.hash();
    ASSERT_EQ(restored.step(commands), original.step(commands)) << tick;
    ASSERT_EQ(restored.hash(), original.hash());
    ASSERT_NE(original.hash(), before);
    if (tick % 7 == 0)
      restored = World(Checkpoint::decode(restored.save().encode(), brawl_game()).value());
  }
  const std::string bytes = original.save().encode();
  EXPECT_EQ(Checkpoint::decode(bytes, duel()).error().problem, "are not of this game");
  EXPECT_FALSE(Checkpoint::decode(bytes.substr(1), brawl_game()));
}

TEST(Brawl, ACheckpointAndItsWorldLeaveEachOtherAlone) {
  std::mt19937_64 random(11);
  World unsaved = World::create(brawl_game(), {11}).value();
  World saved = World::create(brawl_game(), {11}).value();
  std::vector<std::pair<Checkpoint, std::string>> kept;
  for (int tick = 0; tick < 800; ++tick) {
    const Checkpoint held = saved.save();
    if (tick % 40 == 0) kept.emplace_back(held, held.encode());
    const std::vector<Command> commands = random_commands(unsaved, 30, random);
    ASSERT_EQ(saved.step(commands), unsaved.step(commands)) << tick;
  }
  EXPECT_EQ(saved.save(), unsaved.save());
  for (const auto& [checkpoint, bytes] : kept) EXPECT_TRUE(checkpoint.encode() == bytes);
}

TEST(Brawl, ItsHashIsThatOfItsRecordsHoweverSeldomItIsAskedFor) {
  const storage::Dictionary dictionary(*brawl_game());
  std::mt19937_64 random(12);
  World world = World::create(brawl_game(), {12}).value();
  for (int tick = 0; tick < 800; ++tick) {
    world.step(random_commands(world, 30, random));
    if (random() % 4 != 0) continue;
    const auto record = storage::decode_world(world.save().encode(), *brawl_game(), dictionary);
    ASSERT_EQ(world.hash(), storage::hash_of(record.value(), dictionary)) << tick;
  }
}

/// Puts the ends of their types in place of its angles, places and moments.
void exaggerate(Command& command, bool upwards) {
  const std::int32_t most = upwards ? INT32_MAX : INT32_MIN;
  const auto spoil = [&](auto& kind) {
    if constexpr (requires { kind.pose.yaw; }) kind.pose.yaw = Angle(most);
    if constexpr (requires { kind.pose->yaw; })
      kind.pose = {kind.pose.value_or(Pose{}).at, Angle(most)};
    if constexpr (requires { kind.yaw; }) kind.yaw = Angle(most);
    if constexpr (requires { kind.direction; }) kind.direction = Angle(most);
    if constexpr (requires { kind.rewind; })
      kind.rewind = Rewind{{Tick(upwards ? INT64_MAX : INT64_MIN)}};
  };
  std::visit(spoil, command);
  auto* cast = std::get_if<Cast>(&command);
  if (cast == nullptr) return;
  if (auto* yaw = std::get_if<Angle>(&cast->aim)) *yaw = Angle(most);
  if (auto* point = std::get_if<Position>(&cast->aim)) point->x = Length(most);
}

TEST(Brawl, CanBeSavedWhateverNumbersItsCommandsHold) {
  std::mt19937_64 random(5);
  World world = World::create(brawl_game(), {5}).value();
  for (int tick = 0; tick < 400; ++tick) {
    std::vector<Command> commands = random_commands(world, 30, random);
    for (Command& command : commands) exaggerate(command, random() % 2 == 0);
    world.step(commands);
    ASSERT_TRUE(Checkpoint::decode(world.save().encode(), brawl_game())) << tick;
  }
}

}  // namespace
}  // namespace riposte::test
