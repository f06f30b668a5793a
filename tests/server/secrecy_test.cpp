// What a client must not learn of an enemy that it cannot see.
#include <map>
#include <set>

#include <gmock/gmock.h>
#include <google/protobuf/reflection.h>

#include "support/seeds.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

/// The player starts at the origin. Behind the wall, x is over 10.
std::shared_ptr<const Game> hide_and_seek(const std::string& settings) {
  return game_of("game = { teams = ['red', 'blue'], view_range = 25, " + settings + R"( }
    spawn = [{ team = "red" }]
    wall = [{ points = [[10, -500], [10, 500]], height = 3 }]
    status.haste = { duration = "1s", multiply.speed = 1.2 }
    [skill]
    punch = { attack = true, aim = "unit", range = 1, damage = 1, cooldown = "300ms" }
    mark = { aim = "unit", range = 60, area = { shape = "circle", radius = 1 }, follows = true, lasts = "4s", pulse = "1s", through_walls = true }
    rain = { aim = "unit", range = 60, area = { shape = "circle", radius = 1 }, windup = "200ms", times = 4, interval = "200ms", delay = "300ms" }
    seeker = { aim = "unit", range = 60, projectile = { speed = 2, homing = true, range = 8 }, windup = "100ms" }
    arrow = { aim = "unit", range = 8, projectile = { speed = 20 }, windup = "300ms" }
    leap = { aim = "unit", range = 60, dash = { distance = 1, duration = "100ms" }, windup = "300ms" }
    arc = { aim = "unit", range = 60, chain = { jumps = 2, range = 60 }, through_walls = true }
    aura = { aim = "self", area = { shape = "circle", radius = 1 }, follows = true, lasts = "2s", pulse = "1s" }
    hurry = { aim = "self", status = "haste", heal = 1 }
    [archetype.scout]
    health = 1000
    speed = 2
    body = { shape = "cylinder", radius = 0.5, height = 2 }
    collider.sense = { shape = "cylinder", radius = 16, height = 2, role = "trigger" }
    skills = ["punch", "mark", "rain", "seeker", "arrow", "leap", "arc", "aura", "hurry"]
  )");
}

/// Numbers the ids in a stream's updates by their first appearance.
class Renumbering {
 public:
  std::vector<std::string> updates_in(const std::string& stream) {
    std::vector<std::string> updates;
    wire::Deframer deframer(wire::max_server_message);
    deframer.feed(stream);
    while (const auto bytes = deframer.next()) {
      v1::ServerMessage message;
      EXPECT_TRUE(wire::parse(*bytes, message));
      if (!message.has_update()) continue;
      renumber(message);
      updates.push_back(message.ShortDebugString());
    }
    return updates;
  }

 private:
  using Numbers = std::map<std::uint64_t, std::uint64_t>;

  Numbers* numbers_for(const std::string& field) {
    static const std::set<std::string> of_entities{"entity",  "caster", "victim",
                                                   "target",  "killer", "other",
                                                   "assists", "left",   "health_changed"};
    if (field == "id" || field == "hazards_left") return &hazards_;
    return of_entities.contains(field) ? &entities_ : nullptr;
  }

  void renumber(google::protobuf::Message& message) {
    const google::protobuf::Reflection& access = *message.GetReflection();
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    access.ListFields(message, &fields);
    for (const auto* field : fields) {
      Numbers* numbers = numbers_for(field->name());
      const auto number = [&](std::uint64_t id) {
        return numbers->try_emplace(id, numbers->size() + 1).first->second;
      };
      const int count = field->is_repeated() ? access.FieldSize(message, field) : 0;
      if (field->message_type() != nullptr) {
        if (!field->is_repeated()) renumber(*access.MutableMessage(&message, field));
        for (int i = 0; i < count; ++i)
          renumber(*access.MutableRepeatedMessage(&message, field, i));
      } else if (numbers != nullptr) {
        if (!field->is_repeated())
          access.SetUInt64(&message, field, number(access.GetUInt64(message, field)));
        for (int i = 0; i < count; ++i)
          access.SetRepeatedUInt64(&message, field, i,
                                   number(access.GetRepeatedUInt64(message, field, i)));
      }
    }
  }

  Numbers entities_;
  Numbers hazards_;
};

enum class Cover : std::uint8_t { stealth, wall, distance, none };

/// A player sets about an enemy, which then hides and does as its own seed says.
class Hunt {
 public:
  Hunt(Cover cover, std::uint64_t seed, std::uint64_t enemy_seed)
      : cover_(cover),
        random_(seed),
        enemy_random_(enemy_seed),
        room_(hide_and_seek(std::string("show_unseen_hits = false, shared_vision = ") +
                            (seed % 2 == 0 ? "true" : "false") + ", walls_block_vision = " +
                            (cover == Cover::wall ? "true" : "false"))) {}

  std::vector<std::string> play() {
    player_.pipe->transcript.emplace();
    enemy_ = spawn(at(4, 0));
    bystander_ = spawn(at(0, 4));
    order(Cast{enemy_, skill("aura")});
    for (auto ticks = 5 + (random_() % 20); ticks > 0; --ticks) step();
    if (cover_ == Cover::stealth) order(GiveStatus{enemy_, stealth(), 100s});
    order(Teleport{enemy_, {hiding_place()}});
    for (int tick = 0; tick < 120; ++tick) {
      step();
      EXPECT_EQ(player_.session.find(enemy_) == nullptr, cover_ != Cover::none);
      stir_enemy();
    }
    return Renumbering().updates_in(player_.pipe->transcript.value());
  }

 private:
  void order(Command command) { room_.room().order(std::move(command)); }
  [[nodiscard]] SkillId skill(std::string_view name) const {
    return player_.session.game().find_skill(name).value();
  }
  StatusId stealth() {
    const std::vector<Status>& statuses = room_.room().world().game().statuses;
    return static_cast<StatusId>(std::ranges::find(statuses, "stealth", &Status::name) -
                                 statuses.begin());
  }
  EntityId spawn(Position place) {
    order(Spawn{.team = blue, .pose = Pose{place}});
    room_.step();
    return room_.entities().back().id;
  }

  void step() {
    const EntityId target = random_() % 4 == 0 ? bystander_ : enemy_;
    const auto draw = random_() % 40;
    if (draw < 7) player_.session.send({.cast = {{static_cast<SkillId>(draw), target}}});
    if (draw == 7 || draw == 8) player_.session.send({.walk = target});
    room_.step();
  }

  Position hiding_place() {
    const auto within = [&](double span) {
      return span * static_cast<double>(enemy_random_() % 100) / 100;
    };
    return at((cover_ == Cover::distance ? 45 : 15) + within(4), within(10) - 5);
  }

  void stir_enemy() {
    const Angle yaw(static_cast<std::int32_t>(enemy_random_() % 36'000));
    switch (enemy_random_() % 12) {
      case 0:
      case 1: order(Teleport{enemy_, {hiding_place(), yaw}}); break;
      case 2: order(Walk{enemy_, yaw}); break;
      case 3: order(Cast{enemy_, skill("aura")}); break;
      case 4: order(Cast{enemy_, skill("hurry")}); break;
      case 5: order(DealDamage{enemy_, 3_hp}); break;
      case 6: order(Spawn{.team = blue, .pose = Pose{at(200, 0), yaw}}); break;
      default: break;
    }
  }

  Cover cover_;
  std::mt19937_64 random_;
  std::mt19937_64 enemy_random_;
  TestRoom room_;
  Player& player_ = room_.join({.team = "red"});
  EntityId enemy_{};
  EntityId bystander_{};
};

TEST(Secrecy, WhatAHiddenEnemyDoesChangesNoMessage) {
  for (const std::uint64_t seed : seeds_or("1-30")) {
    for (const Cover cover : {Cover::stealth, Cover::wall, Cover::distance}) {
      const std::vector<std::string> one = Hunt(cover, seed, 2 * seed).play();
      const std::vector<std::string> other = Hunt(cover, seed, (2 * seed) + 1).play();
      ASSERT_GT(one.size(), 120);
      ASSERT_EQ(one.size(), other.size());
      for (std::size_t i = 0; i < one.size(); ++i)
        ASSERT_EQ(one[i], other[i]) << "seed " << seed << ", cover " << static_cast<int>(cover);
    }
  }
}

TEST(Secrecy, WhatOneInPlainSightDoesChangesThem) {
  EXPECT_NE(Hunt(Cover::none, 1, 2).play(), Hunt(Cover::none, 1, 3).play());
}

std::shared_ptr<const Game> ambush() {
  return game_of(R"(
    game = { teams = ["red", "blue"], shared_vision = true, view_range = 20 }
    spawn.at = [0, 0]
    archetype.monk = { health = 9, body.shape = "point", skills = ["smite", "meteor"], passives = ["wary"] }
    status.wary.reactions = [{ on = "hurt", cast = "answer" }]
    skill.smite = { aim = "unit", range = 15, damage = 9 }
    skill.meteor = { aim = "point", range = 99, area = { shape = "circle", radius = 1 }, delay = "1s", damage = 1 }
    skill.answer = { aim = "unit", area = { shape = "circle", radius = 1 }, windup = "500ms", delay = "1s", damage = 1 }
  )");
}

/// A player at the origin, and an enemy out of its sight.
struct Ambush : ::testing::Test {
  Ambush() {
    room.room().order(Spawn{.team = blue, .pose = Pose{at(30, 40)}});
    room.step(2);
  }
  [[nodiscard]] Area only_area() {
    std::vector<HazardView> hazards;
    room.room().world().list(hazards);
    EXPECT_EQ(hazards.size(), 1);
    return hazards.at(0).area;
  }

  TestRoom room{ambush()};
  const Player& player = room.join({.team = "red"});
  const EntityId self = player.session.id();
  const EntityId enemy{2};
};

TEST_F(Ambush, AKillerWhoStepsIntoSightIsNamed) {
  room.room().order(Teleport{enemy, {at(0, 10)}});
  room.room().order(Cast{enemy, SkillId{0}, self});
  room.step(2);
  EXPECT_EQ(player.all<Died>().at(0).killer, enemy);
  EXPECT_EQ(player.all<Hit>().at(0).cast.caster, enemy);
}

TEST_F(Ambush, ACircleDoesNotPointBackAtItsCaster) {
  room.room().order(Cast{enemy, SkillId{1}, at(3, 0)});
  room.step(2);
  EXPECT_EQ(only_area().yaw, Angle{});
}

TEST_F(Ambush, AReactionLosesAnEnemyWhoHidesWhileItWindsUp) {
  room.room().order(Teleport{enemy, {at(0, 10)}});
  room.step();
  room.room().order(Cast{enemy, SkillId{1}, at(0, 0)});
  room.step(33);
  room.room().order(Teleport{enemy, {at(30, 40)}});
  room.step(20);
  EXPECT_EQ(only_area().at, at(0, 10));
}

TEST(Secrecy, AGameChoosesWhetherAHitOnTheUnseenIsShown) {
  for (const bool shown : {true, false}) {
    TestRoom room(hide_and_seek(shown ? "rules = 1" : "show_unseen_hits = false"));
    const Player& player = room.join({.team = "red"});
    room.room().order(Spawn{.team = blue, .pose = Pose{at(15, 0)}});
    room.step();
    const EntityId self = player.session.id();
    room.room().order(DealDamage{room.entities().back().id, 1000_hp, {}, self});
    room.step();
    EXPECT_EQ(player.all<Died>(), std::vector(shown ? 1 : 0, Died{EntityId::none, self, no_skill}));
    ASSERT_EQ(player.all<Hit>().size(), shown ? 1 : 0);
    for (const Hit& hit : player.all<Hit>()) EXPECT_EQ(hit.victim, EntityId::none);
  }
}

}  // namespace
}  // namespace riposte::test
