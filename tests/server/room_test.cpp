#include <set>

#include "support/raw_client.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

/// Players walk 1 m a tick, and each team starts at its own place on the z axis.
std::shared_ptr<const Game> lane() {
  return game_of(R"(
    game = { teams = ["zero", "five", "thirty"], view_range = 10, view_hysteresis = 3 }
    spawn = [{ team = "zero" }, { team = "five", at = [0, 5] }, { team = "thirty", at = [0, 30] }]
    archetype.runner = { health = 1000000, speed = 30, body.shape = "point", skills = ["poke", "snipe", "smite"] }
    archetype.boss = { health = 1, body.shape = "point", playable = false }
    skill.poke = { area = { shape = "circle", radius = 6 }, damage = 10, cooldown = "1s" }
    skill.snipe = { area = { shape = "rect", length = 50, width = 1, at = [0, 20] }, damage = 10 }
    skill.smite = { aim = "unit", range = 50, damage = 1 }
  )");
}

class Rooms : public ::testing::Test {
 protected:
  TestRoom harness{lane()};
  Player& ann = harness.join({.name = "ann", .team = "zero"});
  Player& bob = harness.join({.name = "bob", .team = "five"});
  Player& far = harness.join({.name = "far", .team = "thirty", .resume_for = {}});
};

TEST_F(Rooms, WelcomeAPlayerWithTheGameAndWhatIsInSight) {
  EXPECT_EQ(bob.session.game().skills.at(0).reach.count / 100, 60);
  EXPECT_THAT(bob.session.entities(), SizeIs(2));
  EXPECT_EQ(bob.session.name_of(ann.session.id()), "ann");
  EXPECT_EQ(bob.session.find(bob.session.id())->pose.at, at(0, 5));
}

TEST_F(Rooms, BroadcastAHitToAllWhoCanSeeItInOneWrite) {
  const Player& onlooker = harness.join({.team = "zero"});
  const int writes = bob.pipe->writes;
  ann.cast("poke");
  harness.step();
  for (const Player* player : std::array<const Player*, 3>{&ann, &bob, &onlooker}) {
    EXPECT_THAT(player->all<Hit>(), ElementsAre(HitOn(bob.session.id(), 10)));
  }
  EXPECT_THAT(far.events, IsEmpty());
  EXPECT_EQ(bob.pipe->writes, writes + 1);
}

TEST_F(Rooms, TellARefusalOnlyToItsSender) {
  ann.cast("smite");
  const std::uint64_t guard = ann.session.send({.guard = true});
  harness.step();
  EXPECT_EQ(ann.all<CastRefused>().at(0).reason, Refusal::wrong_aim);
  EXPECT_THAT(ann.all<CommandRefused>(), ElementsAre(CommandRefused{guard, Refusal::cannot_guard}));
  EXPECT_THAT(bob.events, IsEmpty());
}

TEST_F(Rooms, HideWhoeverIsOutOfSight) {
  ann.cast("snipe");
  harness.step();
  ASSERT_THAT(far.all<Hit>(), ElementsAre(HitOn(far.session.id(), 10)));
  EXPECT_EQ(far.all<Hit>()[0].cast.caster, EntityId::none);
  ASSERT_THAT(ann.all<Hit>(), ElementsAre(HitOn(EntityId::none, 10)));
  EXPECT_EQ(ann.all<Hit>()[0].health, 0_hp);

  ann.cast("smite", far.session.id());
  harness.step();
  EXPECT_EQ(ann.all<CastRefused>().at(0).reason, Refusal::no_target);
}

TEST_F(Rooms, KeepAnEntityInViewThroughTheHysteresis) {
  const auto seen_at = [&](int z) {
    const int now = bob.session.find(bob.session.id())->pose.at.z.count / 1000;
    bob.session.send({.walk = z > now ? 0_deg : 180_deg});
    harness.step(std::abs(z - now));
    return ann.session.find(bob.session.id()) != nullptr;
  };
  EXPECT_TRUE(seen_at(13));
  EXPECT_FALSE(seen_at(14));
  EXPECT_FALSE(seen_at(11));
  EXPECT_TRUE(seen_at(10));
}

TEST_F(Rooms, LetNobodyActForAnother) {
  v1::ClientMessage message;
  message.mutable_input()->set_sequence(1);
  message.mutable_input()->set_entity(static_cast<std::uint64_t>(bob.session.id()));
  message.mutable_input()->set_walk(0);
  std::string bytes;
  wire::append_frame(bytes, message);
  harness.send(ann, bytes);
  harness.step();
  EXPECT_THAT(ann.all<CommandRefused>(), ElementsAre(CommandRefused{1, Refusal::unknown_entity}));
  EXPECT_EQ(bob.session.find(bob.session.id())->pose.at, at(0, 5));

  // The same input again is ignored.
  harness.send(ann, bytes);
  harness.step();
  EXPECT_THAT(ann.all<CommandRefused>(), SizeIs(1));
}

TEST_F(Rooms, ShedOnlyBystandersHitsInACrowd) {
  std::vector<Player*> crowd;
  crowd.reserve(40);
  for (int i = 0; i < 40; ++i)
    crowd.push_back(&harness.join({.team = i % 2 == 0 ? "zero" : "five"}));
  for (Player* player : crowd) player->cast("poke");
  harness.step();
  const Player& last = *crowd.back();
  const auto hits = last.all<Hit>();
  EXPECT_EQ(std::ranges::count(hits, last.session.id(), &Hit::victim), 20);
  EXPECT_EQ(
      std::ranges::count(hits, last.session.id(), [](const Hit& hit) { return hit.cast.caster; }),
      21);
  EXPECT_LT(hits.size(), 40 * 21 / 4);
}

TEST_F(Rooms, DropAClientThatBreaksTheProtocolAndNobodyElse) {
  std::string flood;
  for (int i = 0; i <= max_message_burst; ++i) flood += ping_frame();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\x03\xFF\xFF\xFF", "malformed"},
      {std::string(1, '\0'), "malformed"},
      {hello_frame(), "malformed"},
      {"\x80\x80\x80\x80\x08", "oversized"},
      {flood, "flooding"}};
  for (const auto& [bytes, reason] : cases) {
    const Player& rogue = harness.join({.team = "zero"});
    harness.send(rogue, bytes);
    harness.step();
    EXPECT_EQ(rogue.ending(), reason);
    EXPECT_TRUE(rogue.pipe->closed);
    EXPECT_EQ(ann.session.tick(), harness.room().world().tick());
    EXPECT_THAT(ann.session.entities(), SizeIs(2));
  }
}

TEST_F(Rooms, DropASilentClientButNotAnIdleLibrary) {
  bob.pipe->reading = false;  // So it never pings.
  harness.step(290);
  EXPECT_FALSE(bob.pipe->closed);
  bob.pipe->reading = true;
  harness.step(1);
  far.pipe->reading = false;
  harness.step(301);
  far.pipe->reading = true;
  harness.step(1000);
  EXPECT_EQ(far.ending(), "silent");
  EXPECT_EQ(ann.ending(), "none");
}

TEST_F(Rooms, DoNotHoldTheirOwnStallAgainstAClient) {
  harness.stall(60s);
  for (int tick = 0; tick < 4; ++tick) {
    for (int i = 0; i < 15 * 128; ++i) ann.session.send({.face = 1_deg});
    harness.step();
  }
  EXPECT_EQ(ann.ending(), "none");
  EXPECT_EQ(bob.ending(), "none");
}

TEST_F(Rooms, RefuseAHelloThatNamesWhatTheGameLacks) {
  const auto detail_for = [&](client::Join join) {
    return harness.join(std::move(join)).session.ending().value().detail;
  };
  EXPECT_EQ(detail_for({.team = "fiv"}), R"(unknown team "fiv"; did you mean "five"?)");
  EXPECT_EQ(detail_for({.archetype = "boss"}), R"(unknown archetype "boss"; expected runner)");
  EXPECT_THAT(detail_for({.name = std::string(65, 'x')}), HasSubstr("limit of 64 bytes"));
}

TEST_F(Rooms, PutANewcomerInTheSmallestTeam) {
  bob.session.leave();
  const Player& newcomer = harness.join({});
  EXPECT_EQ(newcomer.session.find(newcomer.session.id())->team, TeamId{2});
}

class Sights : public ::testing::Test {
 protected:
  TestRoom harness{game_of(R"(
    game = { teams = ["red", "blue"], view_range = 10, shared_vision = true }
    spawn = [{ team = "red" }, { team = "blue", at = [0, 15] }]
    skill.bolt = { projectile = { speed = 30, range = 20 }, damage = 1, cooldown = "2s", cost.mana = 30 }
    skill.vanish = { aim = "self", status = "stealth" }
    skill.punch = { attack = true, aim = "unit", range = 1, damage = 1 }
    [archetype.scout]
    health = 100
    speed = 30
    body = { shape = "cylinder", radius = 0.5, height = 2 }
    collider.aura = { shape = "cylinder", radius = 20, height = 2, role = "trigger" }
    resource.mana.max = 50
    skills = ["bolt", "vanish", "punch"]
  )")};
  Player& ann = harness.join({.team = "red"});
  Player& bob = harness.join({.team = "blue"});
};

TEST_F(Sights, LetAContactLastOnlyWhileTheOtherIsSeen) {
  EXPECT_THAT(ann.all<Contact>(), SizeIs(0));
  const ColliderId aura{ann.session.id(), 1};
  const ColliderId body{bob.session.id(), 0};
  const ColliderId own_body{ann.session.id(), 0};
  const ColliderId other_aura{bob.session.id(), 1};
  harness.room().order(Teleport{bob.session.id(), {at(0, 8)}});
  harness.step();
  bob.cast("vanish");
  harness.step();
  harness.room().order(Teleport{bob.session.id(), {at(0, 80)}});
  harness.step();
  EXPECT_THAT(ann.all<Contact>(),
              ElementsAre(Contact{own_body, other_aura, true}, Contact{aura, body, true},
                          Contact{own_body, other_aura, false}, Contact{aura, body, false}));
}

TEST_F(Sights, NameAKillerWhomOnlyItsVictimSaw) {
  harness.room().order(Teleport{bob.session.id(), {at(0, 8)}});
  harness.step();
  harness.room().order(DealDamage{ann.session.id(), 100_hp, {}, bob.session.id()});
  harness.step();
  EXPECT_EQ(ann.session.find(bob.session.id()), nullptr);
  EXPECT_EQ(ann.all<Hit>().at(0).cast.caster, bob.session.id());
  EXPECT_EQ(ann.all<Died>().at(0).killer, bob.session.id());
}

TEST_F(Sights, ComeFromEachEntityThatAPlayerOwns) {
  harness.room().order(Spawn{.pose = Pose{at(0, 22)}});
  harness.step();
  const EntityId pet = harness.entities().back().id;
  SessionTable& sessions = harness.room().session_table();
  sessions.give(*sessions.find(ann.session.id()), pet);
  harness.step();
  EXPECT_NE(ann.session.find(bob.session.id()), nullptr);

  v1::ClientMessage message;
  message.mutable_input()->set_sequence(1000);
  message.mutable_input()->set_entity(static_cast<std::uint64_t>(pet));
  message.mutable_input()->mutable_cast()->set_skill(2);
  std::string frame;
  wire::append_frame(frame, message);
  harness.send(ann, frame);
  harness.send(bob, frame);
  harness.step();
  EXPECT_THAT(ann.all<CastRefused>(),
              ElementsAre(CastRefused{{pet, SkillId{2}, 1000}, Refusal::wrong_aim}));
  EXPECT_THAT(bob.all<CommandRefused>(),
              ElementsAre(CommandRefused{1000, Refusal::unknown_entity}));

  harness.room().order(Teleport{bob.session.id(), {at(0, 16)}});  // Past the hysteresis.
  harness.room().order(Despawn{pet});
  harness.step();
  EXPECT_EQ(sessions.find_owner(pet), nullptr);
  EXPECT_EQ(ann.session.find(pet), nullptr);
  EXPECT_EQ(ann.session.find(bob.session.id()), nullptr);
}

TEST_F(Sights, ShowAProjectileButNotItsUnseenCaster) {
  ann.cast("bolt");
  harness.step(4);
  EXPECT_EQ(ann.session.hazards()[0].caster, ann.session.id());
  EXPECT_TRUE(bob.session.hazards().empty());
  harness.step(5);
  ASSERT_THAT(bob.session.hazards(), SizeIs(1));
  EXPECT_EQ(bob.session.hazards()[0].caster, EntityId::none);
  EXPECT_EQ(bob.session.hazards()[0].area.at, (Position{0_m, 1_m, 8_m}));
  harness.step(10);
  EXPECT_TRUE(bob.session.hazards().empty());
  EXPECT_THAT(bob.all<Hit>(), SizeIs(1));
}

TEST_F(Sights, TellAPlayerItsOwnKit) {
  ann.cast("bolt");
  harness.step();
  EXPECT_EQ(ann.session.kit().skills.at(0),
            (SkillView{SkillId{0}, 1, 0, ann.session.tick() + Tick{60}, false}));
  EXPECT_THAT(ann.session.kit().pools, ElementsAre(PoolView{ResourceId{0}, 20, 50}));
}

TEST_F(Sights, AreSharedByATeamAndDefeatedByStealth) {
  Player& scout = harness.join({.team = "red"});
  scout.session.send({.walk = client::Waypoints{{0_m, 8_m}}});
  harness.step(10);
  ASSERT_NE(ann.session.find(bob.session.id()), nullptr);
  ann.session.send({.walk = bob.session.id()});
  harness.step(20);
  EXPECT_FALSE(ann.all<Hit>().empty());
  bob.cast("vanish");
  harness.step();
  EXPECT_EQ(ann.session.find(bob.session.id()), nullptr);
}

TEST(RoomLimits, DropAClientThatStopsReading) {
  TestRoom harness(lane(), {.max_backlog = 1000});
  const Player& reader = harness.join({});
  const Player& sleeper = harness.join({.resume_for = {}});
  sleeper.pipe->reading = false;
  harness.step(200);
  // With the room that its welcome is allowed.
  EXPECT_LT(sleeper.pipe->unread.size(), 1000 + sleeper.session.bytes_received());
  sleeper.pipe->reading = true;
  harness.step();
  EXPECT_EQ(sleeper.ending(), "not_reading");
  EXPECT_EQ(reader.session.tick(), harness.room().world().tick());
}

TEST(RoomLimits, TurnAwayOnePlayerTooMany) {
  TestRoom harness(lane(), {.max_room_size = 1});
  EXPECT_EQ(harness.join({}).ending(), "none");
  EXPECT_EQ(harness.join({}).ending(), "full");
}

TEST(Schedule, TicksExactlyOverTenMinutesHoweverLateEachIs) {
  for (const int rate : {30, 128}) {
    Schedule schedule({}, rate);
    int ticks = 0;
    for (; schedule.deadline() < Instant(10min); ++ticks)
      ASSERT_EQ(schedule.advance(schedule.deadline() + 7ms), 0);
    EXPECT_EQ(ticks, 600 * rate);
  }
}

TEST(Schedule, OfRoomsThatOpenAtAnyTimeShareFourMomentsOfATick) {
  std::set<std::int64_t> moments;
  for (Instant now{5h}; now < Instant(5h + 2s); now += 777us) {
    const Instant first = Schedule::aligned(now, 25).deadline();
    ASSERT_TRUE(first > now && first <= now + 10ms);
    moments.insert((first.time_since_epoch() % 40ms).count());
  }
  EXPECT_THAT(moments, SizeIs(4));
}

TEST(Schedule, CapsAndCountsItsCatchUp) {
  Schedule schedule({}, 30);
  const Instant woken(10'010ms);
  EXPECT_EQ(schedule.advance(woken), 295);
  int ticks = 0;
  for (; schedule.deadline() <= woken; ++ticks) schedule.advance(woken);
  EXPECT_EQ(ticks, Schedule::max_catch_up);
}

}  // namespace
}  // namespace riposte::test
