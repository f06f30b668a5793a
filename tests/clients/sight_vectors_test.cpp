// tests/data/client_vectors/sights.jsonl holds what a client must know of others after each update:
// heights, health, properties, stances and hazards. Its figures come from the server's world.
#include <fstream>

#include "clients/vector_recorder.hpp"
#include "support/files.hpp"
#include "support/test_room.hpp"
#include "wire/geometry.hpp"

namespace riposte::test {
namespace {

std::string sights_file() { return source_file("tests/data/client_vectors/sights.jsonl"); }

VectorLine hazards_in(std::span<const HazardView> hazards) {
  VectorLine list = VectorLine::array();
  for (const HazardView& hazard : hazards) {
    const auto [x, y, z] = hazard.area.at;
    list.push_back({wire::number(hazard.id), x.count, y.count, z.count});
  }
  return list;
}

VectorLine describe_sight(const EntityView& entity, Stance stance,
                          std::optional<std::string_view> title) {
  VectorLine properties = VectorLine::object();
  if (title) properties["title"] = *title;
  return {{"id", wire::number(entity.id)},
          {"pose", json_of(entity.pose)},
          {"health", entity.health.count},
          {"stance", stance_names.at(wire::number(stance))},
          {"properties", properties}};
}

TEST(SightVectors, AreWhatTheLibraryKnows) {
  client::Session session({}, {});
  session.open({[](std::string_view /*bytes*/) {}});
  const std::vector<std::string> lines = lines_of(contents_of(sights_file()));
  EXPECT_GT(lines.size(), 30);
  for (const std::string& text : lines) {
    const VectorLine line = VectorLine::parse(text);
    session.receive(from_base64(line["receive"].get<std::string>()).value());
    VectorLine entities = VectorLine::array();
    for (const EntityView& entity : session.entities())
      entities.push_back(describe_sight(entity, session.stance_of(entity.id),
                                        session.property(entity.id, "title")));
    ASSERT_EQ(entities, line["entities"]);
    ASSERT_EQ(hazards_in(session.hazards()), line["hazards"]);
  }
}

// Run it with --gtest_also_run_disabled_tests.
TEST(SightVectors, DISABLED_Record) {
  TestRoom harness(game_of(R"(
    game = { teams = ["red", "blue"], gravity = 20 }
    [archetype.hero]
    health = 100
    speed = 6
    jump = 1
    body = { shape = "cylinder", radius = 0.4, height = 1.8 }
    skills = ["bolt", "rain"]
    [skill.bolt]
    projectile = { speed = 12, range = 8, radius = 0.2 }
    damage = 10
    [skill.rain]
    area = { shape = "circle", radius = 3, at = [0, 0, 4] }
    delay = "300ms"
    damage = 7)"));
  const std::map<int, std::string> items{
      {1, R"({"spawn": {"archetype": "hero", "team": "blue", "at": [0, 0, 4], "yaw": 180}})"},
      {2, R"({"spawn": {"archetype": "hero", "team": "red", "at": [3, 2, 0]}})"},
      {4,
       R"({"entity": 2, "cast": {"skill": "bolt"}}, {"entity": 3, "set_property": {"name": "title", "value": "Squire", "audience": "team"}})"},
      {8, R"({"entity": 2, "jump": {}}, {"entity": 1, "cast": {"skill": "rain"}})"},
      {20, R"({"entity": 1, "set_relation": {"target": 3, "stance": "hostile"}})"},
      {24, R"({"set_relation": {"group": "red", "to_group": "blue", "stance": "neutral"}})"},
      {28,
       R"({"entity": 3, "set_property": {"name": "title"}}, {"entity": 1, "heal": {"amount": 4}})"},
      {32, R"({"entity": 1, "set_relation": {"target": 3}}, {"entity": 2, "despawn": {}})"}};
  std::string received;
  VectorRecorder recorder({.team = "red"}, [&](const VectorLine& line) {
    received += from_base64(line["receive"].get<std::string>()).value();
  });
  harness.connect(recorder);

  std::ofstream file(sights_file());
  const World& world = harness.room().world();
  for (int tick = 0; tick < 40; ++tick) {
    if (const auto due = items.find(tick); due != items.end()) {
      harness.ask("batch", R"({"items": [)" + due->second + "]}");
    } else {
      harness.step();
    }
    VectorLine entities = VectorLine::array();
    for (const EntityView& entity : harness.entities()) {
      const bool titled = harness.room().room_log().metadata().properties.contains(entity.id);
      entities.push_back(
          describe_sight(entity, world.stance_between(EntityId{1}, entity.id),
                         titled ? std::optional<std::string_view>("Squire") : std::nullopt));
    }
    std::vector<HazardView> hazards;
    world.list(hazards);
    file << VectorLine{{"receive", to_base64(std::exchange(received, {}))},
                       {"entities", entities},
                       {"hazards", hazards_in(hazards)}}
                .dump()
         << '\n';
  }
  EXPECT_TRUE(file.flush());
}

}  // namespace
}  // namespace riposte::test
