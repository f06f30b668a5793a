#include <map>
#include <set>

#include "storage/decoder.hpp"
#include "storage/digest.hpp"
#include "storage/encoder.hpp"
#include "storage/public_fields.hpp"
#include "support/arena.hpp"

namespace riposte::test {
namespace {

using namespace std::string_literals;

struct Earlier {
  std::int32_t number = 0;
  std::string text;
  std::array<bool, 2> flags{};
};
RIPOSTE_FIELDS(Earlier, (1, number), (3, text), (4, flags))

/// Its members are renamed, reordered and widened, and it has gained one of each kind.
struct Later {
  double scale = 7;
  std::string label;
  std::array<bool, 3> flags{};
  std::int64_t count = 0;
  std::optional<int> limit;
  std::vector<int> list;
  std::map<std::string, int> table;
  std::set<int> set;
  Pose pose{{{}, 1_m, {}}};
  AimedAt aim;
  SkillId skill = no_skill;
  TeamId team{};
  bool operator==(const Later&) const = default;
};
RIPOSTE_FIELDS(Later, (1, count), (2, scale), (3, label), (4, flags), (5, limit), (6, list),
               (7, table), (8, set), (9, pose), (10, aim), (11, skill), (12, team))

template <class Value>
std::string stored(const Value& value, const Game& game = {}) {
  const storage::Dictionary dictionary(game);
  storage::Encoder encoder(dictionary);
  encoder.put(1, value);
  return std::string(encoder.bytes());
}

template <class Value>
std::optional<Value> loaded(std::string_view bytes, const Game& game = {}) {
  const storage::Dictionary dictionary(game);
  storage::Decoder decoder(bytes, dictionary);
  Value value;
  if (!decoder.get(1, value) || !decoder.at_end() || decoder.lacks_names()) return std::nullopt;
  return value;
}

TEST(Storage, WritesTagsAsProtobufDoes) {
  EXPECT_EQ(stored(Later{.scale = 2, .label = "hi", .flags = {false, true}, .count = -65}),
            "\x0B\x08\x81\x01\x11\0\0\0\0\0\0\0\x40\x1A\x02hi\x23\x10\x01\x24\x0C"s);
}

TEST(Storage, AFieldAtItsDefaultChangesNoByte) {
  const std::string bytes = stored(Earlier{INT32_MIN, "騎士", {true, true}});
  const Later same{.label = "騎士", .flags = {true, true}, .count = INT32_MIN};
  EXPECT_EQ(stored(same, *duel()), bytes);
  EXPECT_EQ(loaded<Later>(bytes), same);
}

template <class Value>
std::uint64_t digest_of(const Value& value) {
  const storage::Dictionary dictionary{Game{}};
  return storage::Digester(dictionary).of(value);
}

TEST(Storage, AFieldAtItsDefaultChangesNoDigest) {
  EXPECT_EQ(digest_of(Earlier{INT32_MIN, "騎士", {true, true}}),
            digest_of(Later{.label = "騎士", .flags = {true, true}, .count = INT32_MIN}));
}

TEST(Storage, EveryFieldAndEveryOrderChangesTheDigest) {
  const std::vector<Later> values{{},
                                  {.scale = -7},
                                  {.scale = 0.0},
                                  {.scale = -0.0},
                                  {.label = "a"},
                                  {.label = "\0"s},
                                  {.flags = {true}},
                                  {.flags = {false, true}},
                                  {.count = 1},
                                  {.count = INT64_MIN},
                                  {.limit = 0},
                                  {.limit = 1},
                                  {.list = {0}},
                                  {.list = {0, 0}},
                                  {.list = {0, 1}},
                                  {.list = {1, 0}},
                                  {.table = {{"", 0}}},
                                  {.set = {0}},
                                  {.pose = {}},
                                  {.pose = {{1_m, {}, 2_m}}},
                                  {.pose = {{2_m, {}, 1_m}}},
                                  {.aim = Angle{}},
                                  {.aim = Position{}},
                                  {.aim = EntityId{}},
                                  {.aim = EntityId{1}},
                                  {.skill = SkillId{}},
                                  {.team = red}};
  std::set<std::uint64_t> digests;
  for (const Later& value : values) digests.insert(digest_of(value));
  EXPECT_EQ(digests.size(), values.size());
}

TEST(Storage, KeepsZerosThatAreNotTheDefault) {
  const Later zeros{-0.0, "", {}, 0, 0, {0, 0}, {{"", 0}}, {0}, {}, Angle{}, SkillId{}};
  const Later read = loaded<Later>(stored(zeros)).value();
  EXPECT_EQ(read, zeros);
  EXPECT_TRUE(std::signbit(read.scale));
}

// A command's members have their places for tags, so moving one would change what a journal holds.
TEST(Storage, WritesEachOfRelease1sCommandsAsThePinnedBytes) {
  const EntityId id{1};
  const EntityId other{2};
  const Pose pose{{3_m, 4_m, 5_m}, 6_deg};
  const SkillId skill{7};
  const Rewind rewind{{Tick{8}, 9}, 10ms, 11ms, 12ms};
  const std::vector<Command> commands{
      Spawn{.archetype = ArchetypeId{1},
            .team = blue,
            .pose = pose,
            .npc = true,
            .attributes = {{AttributeId::speed, 2}}},
      Despawn{.entity = id},
      Walk{.entity = id, .direction = 2_deg},
      Stride{.entity = id, .direction = 2_deg},
      Route{.entity = id, .waypoints = {{2_m, 3_m}}},
      Attack{.entity = id, .target = other},
      Cancel{.entity = id},
      Face{.entity = id, .yaw = 2_deg},
      Guard{.entity = id, .raised = false},
      Teleport{.entity = id, .pose = pose},
      SwitchCollider{.entity = id, .collider = 2, .on = false},
      SetSkill{.entity = id, .skill = skill, .rank = 3},
      SetAttribute{.entity = id, .attribute = AttributeId::speed, .value = 2},
      SetHealth{.entity = id, .health = 2_hp},
      SetResource{.entity = id, .resource = ResourceId{2}, .amount = 3},
      ClaimMove{.entity = id, .pose = pose, .heard = Tick{2}},
      Move{.entity = id, .pose = pose},
      Pardon{.entity = id},
      Accuse{.entity = id, .offence = Offence::reach},
      Cast{.entity = id, .skill = skill, .aim = other, .sequence = 3, .rewind = rewind},
      ClaimHits{.entity = id, .cast = 3, .targets = {other}, .rewind = rewind},
      DealDamage{.entity = id, .amount = 3_hp, .type = DamageTypeId{4}, .source = other},
      GiveHealing{.entity = id, .amount = 3_hp, .source = other},
      Revive{.entity = id, .pose = pose, .health = 2_hp},
      SetTeam{.entity = id, .team = blue},
      SetCooldown{.entity = id, .skill = skill, .left = 2ms},
      GiveStatus{.entity = id, .status = StatusId{3}, .duration = 4ms, .rank = 5, .source = other},
      EndStatus{.entity = id, .status = StatusId{3}},
      PoseCollider{.entity = id, .collider = 2, .pose = pose},
      Reveal{.entity = id, .team = blue, .duration = 3ms},
      SetWall{.wall = {.points = {{1_m, 2_m}}, .name = "gate"}},
      NewEpoch{.epoch = 1}};
  const std::string bytes = stored(commands);
  EXPECT_EQ(storage::digest_of_text(bytes), 0xdaeaf20b68cb8692U)
      << std::hex << storage::digest_of_text(bytes);
  EXPECT_EQ(stored(loaded<std::vector<Command>>(bytes).value()), bytes);
}

TEST(Storage, RefusesAFieldOfALaterRelease) {
  for (const Later& later : {Later{.scale = 1}, Later{.flags = {false, false, true}},
                             Later{.count = INT64_MAX}, Later{.team = red}})
    EXPECT_FALSE(loaded<Earlier>(stored(later)));
}

TEST(Storage, RefusesWhatIsCutShort) {
  const Event event = Died{EntityId{1}, EntityId{UINT64_MAX}, SkillId{1}, {EntityId{3}}};
  const std::string bytes = stored(event, *duel());
  EXPECT_EQ(loaded<Event>(bytes, *duel()), event);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(loaded<Event>(bytes.substr(0, size), *duel())) << size;
}

TEST(Storage, NamesStandForIdsAndAreSpeltOnce) {
  const Game before{.skills = {{"jab"}, {"hook"}, {""}, {"jab"}}};
  const Game after{.skills = {{"hook"}, {"jab"}, {""}, {"jab"}}};
  const auto ids = [](std::initializer_list<std::uint32_t> numbers) {
    std::vector<SkillId> skills;
    for (const std::uint32_t number : numbers) skills.push_back(SkillId{number});
    return skills;
  };
  // The last three have no name of their own.
  const std::string bytes = stored(ids({0, 1, 0, 1, 2, 3, UINT32_MAX}), before);
  EXPECT_EQ(bytes.find("jab"), bytes.rfind("jab"));
  EXPECT_EQ(loaded<std::vector<SkillId>>(bytes, after), ids({1, 0, 1, 0, 2, 3, UINT32_MAX}));
  EXPECT_FALSE(loaded<std::vector<SkillId>>(bytes, {.skills = {{"jab"}}}));
}

}  // namespace
}  // namespace riposte::test
