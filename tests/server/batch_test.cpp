#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "control/routes.hpp"
#include "support/arena.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;

std::shared_ptr<const Game> keep() {
  return game_of(R"(
    game = { teams = ["red", "blue"], view_range = 20, queue_window = 0, history = "1s" }
    attribute.armor = 0
    damage_type.cut.resistance = "armor"
    status.haste = { duration = "1s", add.speed = 5 }
    skill.jab = { area = { shape = "circle", radius = 3 }, damage = 10 }
    skill.smite = { aim = "unit", range = 9, damage = 7, attack = true, cooldown = "1s" }
    archetype.cart = { health = 9, body.shape = "point", movement = "backend", playable = false }
    [archetype.hero]
    health = 100
    speed = 30
    resource.mana.max = 50
    body = { shape = "cylinder", radius = 0.5, height = 2 }
    collider.shield = { shape = "cylinder", radius = 0.1, height = 2 }
    skills = ["jab"]
  )");
}

/// Ann is entity 1, Bob 2, and a hero with no player 3.
class Batches : public ::testing::Test {
 protected:
  Batches() {
    apply(
        R"({"spawn": {"archetype": "hero", "team": "blue", "at": [0, 0, 5], "attributes": {"armor": 100}}})");
  }

  /// Gives the code and field of each item that failed.
  std::vector<std::string> attempt(std::string_view items) {
    const v1::Response response = harness.ask("/batch", fmt::format(R"({{"items": [{}]}})", items));
    EXPECT_FALSE(response.has_error()) << response.error().message();
    std::vector<std::string> errors;
    for (const v1::ItemAnswer& answer : response.batch().items()) {
      if (!answer.ok()) errors.push_back(answer.error().code() + " " + answer.error().field());
    }
    return errors;
  }
  void apply(std::string_view items) { EXPECT_THAT(attempt(items), IsEmpty()) << items; }

  /// Does not wait for the answer.
  ControlRequestPtr post(std::string_view method, const std::string& path,
                         std::string_view body = "") {
    auto pending = std::make_shared<ControlRequest>();
    pending->return_to([](const ControlRequestPtr&) {});
    EXPECT_FALSE(read_route(method, "/v1/rooms/table" + path, body, pending->request));
    harness.controller().take(pending, harness.now());
    return pending;
  }

  nlohmann::json inspect(int entity) {
    return nlohmann::json::parse(riposte::json_of(
        harness.ask(fmt::format("?limit=1&after={}", entity - 1))))["contents"]["entities"]
        .at(0);
  }
  /// The entities within 0.3 m of a place on the z axis.
  std::vector<std::uint64_t> near(double z, std::string_view when = "") {
    const v1::Response response = harness.ask(
        "/query",
        fmt::format(R"({{"area": {{"shape": "circle", "radius": 0.3, "at": [0, 0, {}]}}{}}})", z,
                    when));
    EXPECT_FALSE(response.has_error()) << response.error().message();
    std::vector<std::uint64_t> entities;
    for (const v1::Party& party : response.query().entities()) entities.push_back(party.entity());
    return entities;
  }

  TestRoom harness{keep()};
  Player& ann = harness.join({.name = "ann", .team = "red"});
  Player& bob = harness.join({.name = "bob", .team = "blue"});
  static constexpr EntityId npc{3};
};

TEST_F(Batches, ReadsAreRefusedWhileTooManyAnswersAreUnsent) {
  for (int name = 0; name < 64; ++name) {
    apply(fmt::format(R"({{"entity": 3, "set_property": {{"name": "{}", "value": "{}"}}}})", name,
                      std::string(1024, 'x')));
  }
  std::vector<ControlRequestPtr> unsent{post("GET", "")};
  const std::size_t size = unsent.front()->response.ByteSizeLong();
  while (unsent.size() * size < std::size_t{96} << 20U) {
    unsent.push_back(post("GET", ""));
    ASSERT_FALSE(unsent.back()->response.has_error());
  }
  EXPECT_EQ(post("GET", "")->response.error().code(), "limit");
  unsent.pop_back();
  EXPECT_FALSE(post("GET", "")->response.has_error());
}

TEST_F(Batches, ApplyInOneTickWhateverOneItemGetsWrong) {
  const Tick before = ann.session.tick();
  EXPECT_THAT(attempt(R"({"entity": 99, "heal": {"amount": 1}},
                         {"entity": 3, "damage": {"amount": 40, "type": "cut", "source": 1}},
                         {"entity": 3, "cast": {"skill": "jba"}},
                         {"entity": 3, "cast": {"skill": "smite", "target": 1}},
                         {"entity": 3, "revive": {}},
                         {"entity": 3, "teleport": {"at": [0, 2e6, 0]}},
                         {"player": "ann", "despawn": {}},
                         {"player": "nobody", "kick": {}},
                         {"message": {"text": "to whom?"}},
                         {"remove_wall": {"name": "gate"}},
                         {"entity": 3},
                         {"player": "ann", "damage": {"amount": 5}})"),
              ElementsAre("unknown_entity items.0.entity", "invalid items.2.cast.skill",
                          "unknown_skill items.3.cast", "alive items.4.revive",
                          "invalid items.5.teleport.at", "invalid items.6.despawn",
                          "unknown_entity items.7.player", "invalid items.8.message",
                          "unknown_wall items.9.remove_wall", "invalid items.10"));
  EXPECT_EQ(ann.session.tick(), before + Tick{1});
  EXPECT_THAT(ann.all<Hit>(), ElementsAre(HitOn(npc, 20), HitOn(ann.session.id(), 5)));
}

TEST_F(Batches, ApplyOnceForEachKey) {
  const std::string_view body =
      R"({"key": "k", "items": [{"spawn": {"archetype": "cart", "attributes": {"armor": 1, "speed": 2}}}]})";
  // The first try is still waiting for its tick when the second comes.
  post("POST", "/batch", body);
  for (int tries = 0; tries < 2; ++tries) {
    const v1::Response again = harness.ask("/batch", body);
    EXPECT_TRUE(again.batch().repeated());
    EXPECT_EQ(again.batch().items(0).entity(), 4);
  }
  EXPECT_EQ(harness.entities().size(), 4);
  EXPECT_EQ(harness.ask("/batch", R"({"key": "k"})").error().code(), "conflict");
}

TEST_F(Batches, KeepTheLatestKeys) {
  const auto repeated = [&](int key) {
    return harness.ask("/batch", fmt::format(R"({{"key": "{}"}})", key)).batch().repeated();
  };
  for (int key = 0; key <= 8192; ++key) ASSERT_FALSE(repeated(key));
  EXPECT_TRUE(repeated(4097));
  EXPECT_FALSE(repeated(4096));
}

TEST_F(Batches, KillHealAndRevive) {
  apply(R"({"entity": 3, "damage": {"amount": 500, "source": 1}})");
  EXPECT_EQ(bob.all<Died>().at(0).killer, ann.session.id());
  EXPECT_THAT(attempt(R"({"entity": 3, "heal": {"amount": 5}})"), ElementsAre("dead items.0.heal"));
  apply(
      R"({"entity": 3, "revive": {"health": 30, "at": [1, 0, 2]}}, {"entity": 3, "heal": {"amount": 5}})");
  EXPECT_EQ(bob.session.find(npc)->health, 35_hp);
  EXPECT_EQ(bob.session.find(npc)->pose.at, at(1, 2));
  apply(R"({"entity": 3, "despawn": {}})");
  EXPECT_EQ(bob.session.find(npc), nullptr);
}

TEST_F(Batches, TakeTheirItemsInOrder) {
  const std::string kill = R"({"entity": 3, "damage": {"amount": 500, "source": 2}},)";
  apply(R"({"entity": 3, "damage": {"amount": 10}},
           {"entity": 3, "set_attribute": {"attribute": "health", "value": 50}})");
  EXPECT_EQ(bob.session.find(npc)->health, 50_hp);
  apply(R"({"entity": 3, "heal": {"amount": 50}}, {"entity": 3, "damage": {"amount": 60}})");
  EXPECT_EQ(bob.session.find(npc)->health, 40_hp);
  apply(kill + R"({"entity": 3, "revive": {"health": 7}})");
  EXPECT_EQ(bob.session.find(npc)->health, 7_hp);
  apply(kill + R"({"entity": 3, "despawn": {}})");
  apply(
      R"({"player": "ann", "damage": {"amount": 500, "source": 2}}, {"player": "ann", "kick": {}})");
  EXPECT_THAT(bob.all<Died>(), SizeIs(3));
}

TEST_F(Batches, AreNotOvertakenByLaterRequests) {
  post("POST", "/batch", R"({"items": [{"entity": 3, "despawn": {}}]})");
  const ControlRequestPtr look = post("GET", "");
  harness.step();
  EXPECT_EQ(look->response.room().contents().entities_size(), 2);

  const ControlRequestPtr last =
      post("POST", "/batch", R"({"items": [{"entity": 1, "damage": {"amount": 500}}]})");
  harness.close();
  EXPECT_TRUE(last->response.batch().items().at(0).ok());
}

TEST_F(Batches, SayWhyAnItemIsRefused) {
  const auto why = [&](std::string_view item) {
    return harness.ask("/batch", fmt::format(R"({{"items": [{}]}})", item))
        .batch()
        .items(0)
        .error()
        .message();
  };
  apply(R"({"spawn": {"archetype": "cart"}})");
  EXPECT_THAT(why(R"({"spawn": {"archetype": "cart", "attributes": {"health": 5}}})"),
              HasSubstr(R"(give "max_health")"));
  EXPECT_THAT(why(R"({"entity": 4, "set_resource": {"resource": "mana", "amount": 1}})"),
              HasSubstr("has no such resource"));
  EXPECT_THAT(why(R"({"entity": 3, "attack": {"target": 1}})"), HasSubstr("no attack skill"));
}

TEST_F(Batches, SetWhatAnEntityHas) {
  apply(R"({"entity": 3, "set_team": {"team": "red"}},
           {"entity": 3, "set_attribute": {"attribute": "health", "value": 42}},
           {"entity": 3, "set_resource": {"resource": "mana", "amount": 7}},
           {"entity": 3, "set_skill": {"skill": "smite", "rank": 3}},
           {"entity": 3, "set_cooldown": {"skill": "jab", "left": "2s"}},
           {"entity": 3, "add_status": {"status": "haste"}},
           {"entity": 3, "switch_collider": {"collider": "shield", "on": false}})");
  nlohmann::json hero = inspect(3);
  EXPECT_EQ(hero["team"], "red");
  EXPECT_EQ(hero["health"], 42);
  EXPECT_EQ(hero["resources"]["mana"], 7);
  EXPECT_EQ(hero["attributes"]["speed"], 35);
  EXPECT_EQ(hero["skills"][0]["ready"], ann.session.tick().count + 60);
  EXPECT_EQ(hero["skills"][1]["rank"], 3);
  EXPECT_EQ(hero["colliders_on"].dump(), R"(["body"])");

  EXPECT_THAT(attempt(R"({"entity": 3, "cast": {"skill": "jab"}})"),
              ElementsAre("cooldown items.0.cast"));
  apply(
      R"({"entity": 3, "remove_status": {"status": "haste"}}, {"entity": 3, "attack": {"target": 2}})");
  harness.step(5);
  EXPECT_THAT(bob.all<Hit>(), ElementsAre(HitOn(bob.session.id(), 7)));
  EXPECT_EQ(inspect(3)["attributes"]["speed"], 30);
}

TEST_F(Batches, MoveAndQueryThePast) {
  apply(R"({"spawn": {"archetype": "cart", "at": [0, 0, 10]}})");
  apply(R"({"entity": 4, "move": {"at": [0, 0, 14]}}, {"entity": 3, "move": {"at": [0, 0, 8]}})");
  EXPECT_THAT(near(14), ElementsAre(4));
  EXPECT_THAT(near(6), ElementsAre(3));
  harness.step(3);
  EXPECT_THAT(near(8), ElementsAre(3));
  EXPECT_THAT(near(6, R"(, "ago": "100ms")"), ElementsAre(3));
  EXPECT_THAT(near(12, R"(, "tick": 4.5)"), ElementsAre(4));
  harness.step(90);
  EXPECT_EQ(harness.ask("/query", R"({"area": {"shape": "circle", "radius": 1}, "ago": "2s"})")
                .error()
                .code(),
            "gone");

  apply(R"({"entity": 3, "pose_collider": {"collider": "shield", "at": [0, 0, 2]}})");
  EXPECT_THAT(near(10), ElementsAre(3));
}

TEST_F(Batches, RaiseWallsThatClientsPredictAndRevealWhatTheyHide) {
  apply(R"({"set_wall": {"name": "gate", "points": [[-9, 3], {"x": 9, "z": 3}]}})");
  EXPECT_EQ(ann.session.find(npc), nullptr);
  for (int i = 0; i < 5; ++i) ann.session.stride({.walk = 0_deg});
  const Pose predicted = ann.session.predicted();
  harness.step(5);
  EXPECT_EQ(ann.session.find(ann.session.id())->pose, predicted);
  EXPECT_LT(predicted.at.z, 2.5_m);
  EXPECT_THAT(harness.join({}).session.game().walls, SizeIs(1));

  apply(R"({"entity": 3, "reveal": {"team": "red", "duration": "1s"}})");
  EXPECT_NE(ann.session.find(npc), nullptr);
  EXPECT_EQ(bob.session.find(npc), nullptr);
  apply(R"({"remove_wall": {"name": "gate"}})");
  EXPECT_NE(bob.session.find(npc), nullptr);
  EXPECT_THAT(bob.session.game().walls, IsEmpty());
}

TEST_F(Batches, SendMessagesInOrderWithTheCombat) {
  apply(
      R"({"message": {"text": "blue", "team": "blue"}}, {"player": "ann", "damage": {"amount": 1}})");
  apply(
      R"({"message": {"data": "AP8=", "everyone": true}}, {"player": "ann", "message": {"text": "ann"}})");
  apply(R"({"player": "ann", "damage": {"amount": 1}})");
  const std::string bytes("\0\xFF", 2);
  EXPECT_THAT(ann.messages, ElementsAre(Pair(1, bytes), Pair(1, "ann")));
  EXPECT_THAT(bob.messages, ElementsAre(Pair(1, "blue"), Pair(1, bytes)));
}

TEST_F(Batches, ShowEachPropertyOnlyToItsAudience) {
  const Player& ally = harness.join({.team = "red"});
  const auto shown_to = [&](const Player& player) {
    std::string values;
    for (const char* name : {"gold", "plan", "level"})
      values += player.session.property(ann.session.id(), name).value_or("-");
    return values;
  };
  apply(R"({"entity": 1, "set_property": {"name": "gold", "value": "G"}},
           {"entity": 1, "set_property": {"name": "plan", "value": "P", "audience": "team"}},
           {"entity": 1, "set_property": {"name": "level", "value": "L", "audience": "everyone"}})");
  EXPECT_THAT((std::array{shown_to(ann), shown_to(ally), shown_to(bob)}),
              ElementsAre("GPL", "-PL", "--L"));

  apply(
      R"({"entity": 1, "set_team": {"team": "blue"}}, {"entity": 1, "set_property": {"name": "level"}})");
  EXPECT_THAT((std::array{shown_to(ann), shown_to(ally), shown_to(bob)}),
              ElementsAre("GP-", "---", "-P-"));
  apply(R"({"entity": 1, "teleport": {"at": [0, 0, 90]}})");
  EXPECT_EQ(shown_to(bob), "---");
  apply(R"({"entity": 1, "teleport": {"at": [0, 0, 1]}})");
  EXPECT_EQ(shown_to(bob), "-P-");
}

TEST_F(Batches, CostAPausedRoomATickOnlyIfTheyChangeItsWorld) {
  harness.ask("/pause");
  const Tick paused = ann.session.tick();
  apply(
      R"({"message": {"text": "wait", "everyone": true}}, {"entity": 1, "set_property": {"name": "a", "value": "b"}})");
  EXPECT_EQ(ann.session.tick(), paused);
  EXPECT_THAT(ann.messages, SizeIs(1));
  EXPECT_EQ(ann.session.property(ann.session.id(), "a"), "b");
  apply(R"({"player": "bob", "kick": {"reason": "afk"}})");
  harness.step(9);
  EXPECT_EQ(ann.session.tick(), paused + Tick{1});
  EXPECT_EQ(bob.session.ending().value().detail, "afk");
}

TEST(SteppedRoom, TicksOnlyForABatchAndKeepsItsPlayersMeanwhile) {
  TestRoom harness(World::create(keep()).value(), {}, {}, true);
  Player& ann = harness.join({});
  harness.ask("/batch");
  harness.step(1000);
  EXPECT_TRUE(ann.session.joined());
  EXPECT_EQ(ann.session.tick(), Tick{1});

  ann.cast("jab");
  harness.step(10);
  harness.ask("/batch");
  ann.cast("jab");
  harness.step(40);
  EXPECT_THAT(ann.all<CastStarted>(), SizeIs(1));
  EXPECT_EQ(ann.all<CastRefused>().at(0).reason, Refusal::paused);
}

}  // namespace
}  // namespace riposte::test
