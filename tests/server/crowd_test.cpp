#include <thread>

#include "client_sim/network_simulator.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

constexpr std::string_view square = R"(
[game]
view_range = 200

[archetype.watcher]
health = 100
body = { shape = "point" }
skills = ["poke"]

[archetype.walker]
health = 100
speed = 3
playable = false
body = { shape = "point" }

[skill.poke]
area = { shape = "circle", radius = 3 }
damage = 1
)";

/// One player, with walkers that circle at every distance from it. Entity 2 is the nearest.
class Crowd {
 public:
  Crowd(std::size_t budget, int near, int far, std::optional<sim::LinkFaults> lane = {})
      : harness(game_of(square), {.client_budget = budget}),
        link(ann.session, lane.value_or(sim::LinkFaults{}), 1, [this] { return harness.now(); }) {
    harness.lanes = lane.has_value();
    ann.pipe = harness.connect(link);
    play(30);
    for (int i = 0; i < near + far; ++i) {
      const double distance = i < near ? 2 : 10 + (90.0 * (i - near) / far);
      harness.room().order(Spawn{.archetype = ArchetypeId{1}, .pose = Pose{at(distance, 0)}});
    }
  }

  /// Counts for each entity how often its pose was news, and the longest that it went without.
  void play(int ticks, bool walk = true) {
    for (; ticks > 0; --ticks) {
      const Angle yaw(static_cast<std::int32_t>(harness.room().world().tick().count) * 700);
      const std::vector<EntityView> entities = harness.entities();
      for (const EntityView& entity : std::span(entities).subspan(ann.session.joined() ? 1 : 0))
        harness.room().order(Walk{entity.id, walk ? std::optional(yaw) : std::nullopt});
      harness.step_in_parts(4, [&](std::size_t) { link.deliver(); });
      for (const EntityView& entity : harness.entities())
        history_[entity.id].push_back(entity.pose);
      for (const EntityView& entity : ann.session.entities()) note(entity);
      EXPECT_GE(ann.session.entities().size(),
                std::exchange(known_, ann.session.entities().size()));
    }
  }

  struct Tally {
    std::size_t shown = 0;  ///< Its place in its history.
    int delta = 0;
    int wait = 0;
    int longest_wait = 0;
  };

  void start_counting() {
    for (auto& [id, tally] : tallies) tally = {tally.shown};
  }

  TestRoom harness;
  Player ann{{.archetype = "watcher"}};
  sim::NetworkSimulator link;
  std::map<EntityId, Tally> tallies;

 private:
  /// What a client is shown must be a pose that the entity has had, and never an older one.
  void note(const EntityView& entity) {
    Tally& tally = tallies[entity.id];
    const std::vector<Pose>& poses = history_[entity.id];
    const auto found = std::find(poses.begin() + static_cast<std::ptrdiff_t>(tally.shown),
                                 poses.end(), entity.pose);
    ASSERT_NE(found, poses.end()) << "entity " << static_cast<int>(entity.id);
    const auto place = static_cast<std::size_t>(found - poses.begin());
    const bool delta = std::exchange(tally.shown, place) != place;
    tally.delta += delta ? 1 : 0;
    tally.wait = delta ? 0 : tally.wait + 1;
    tally.longest_wait = std::max(tally.longest_wait, tally.wait);
  }

  std::map<EntityId, std::vector<Pose>> history_;
  std::size_t known_ = 0;
};

TEST(Crowds, KeepToTheBudgetSendTheNearFirstAndStarveNone) {
  Crowd crowd(15'000, 20, 400);
  crowd.play(120);
  ASSERT_EQ(crowd.ann.session.entities().size(), 421);
  crowd.start_counting();
  const std::uint64_t before = crowd.ann.session.bytes_received();
  crowd.play(150);
  const auto bytes_per_second =
      static_cast<double>(crowd.ann.session.bytes_received() - before) / 5;
  EXPECT_NEAR(bytes_per_second, 15'000, 900);
  for (std::uint64_t id = 2; id <= 21; ++id) EXPECT_EQ(crowd.tallies[EntityId{id}].delta, 150);
  EXPECT_GT(crowd.tallies[EntityId{22}].delta, 3 * crowd.tallies[EntityId{421}].delta);
  for (std::uint64_t id = 22; id <= 421; ++id)
    EXPECT_LT(crowd.tallies[EntityId{id}].longest_wait, 30) << id;
}

TEST(Crowds, MoveThoseOutOfReachOnEveryThirdUpdate) {
  for (const auto& [far, delta] : {std::pair(21, 60), std::pair(22, 20)}) {
    Crowd crowd(65'536, 10, far);
    crowd.play(30);
    crowd.start_counting();
    crowd.play(60);
    EXPECT_EQ(crowd.tallies[EntityId{11}].delta, 60);
    EXPECT_EQ(crowd.tallies[EntityId{12}].delta, delta);
    crowd.play(3, false);
    EXPECT_THAT(crowd.ann.session.entities(),
                ::testing::ElementsAreArray(crowd.harness.entities()));
  }
}

TEST(Crowds, StarveNoneEvenWhenThoseInReachWouldTakeEverything) {
  Crowd crowd(15'000, 300, 50);
  crowd.play(150);
  crowd.start_counting();
  crowd.play(90);
  for (std::uint64_t id = 2; id <= 351; ++id)
    EXPECT_LT(crowd.tallies[EntityId{id}].longest_wait, id <= 301 ? 10 : 15) << id;
}

TEST(Crowds, TellOfAFarOneThatIsHurtSoonerThanOfItsWalk) {
  Crowd crowd(15'000, 0, 400);
  crowd.play(120);
  const EntityId farthest{401};
  while (crowd.tallies[farthest].wait != 0) crowd.play(1);
  const int usual_wait = crowd.tallies[farthest].longest_wait;
  crowd.harness.ask("/batch", R"({"items": [{"entity": 401, "damage": {"amount": 5}}]})");
  crowd.play(usual_wait / 3, false);
  EXPECT_EQ(crowd.ann.session.find(farthest)->health, 95_hp);
}

TEST(Crowds, ShowOneThatReturnsToSightAsItNowIs) {
  Crowd crowd(65'536, 0, 500, sim::LinkFaults{200ms});
  crowd.play(240);
  const EntityId farthest{501};
  for (const Position place : {at(900, 0), at(0, 150)}) {
    crowd.harness.room().order(Teleport{farthest, {place}});
    crowd.harness.step_in_parts(4, [&](std::size_t) { crowd.link.deliver(); });
  }
  bool gone = false;
  for (int tick = 0; tick < 30; ++tick) {
    crowd.harness.step_in_parts(4, [&](std::size_t) { crowd.link.deliver(); });
    const EntityView* entity = crowd.ann.session.find(farthest);
    gone |= entity == nullptr;
    EXPECT_TRUE(!gone || entity == nullptr || entity->pose.at.z > 140_m) << tick;
  }
  EXPECT_TRUE(gone);
  EXPECT_NE(crowd.ann.session.find(farthest), nullptr);
}

/// 300 players in one spot, each of whom hits all the others once a second.
class Pile {
 public:
  Pile() {
    while (players.size() < 300) {
      Player& player = players.emplace_back(client::Join{});
      player.pipe = harness.connect(player.session);
    }
    harness.step(12);
  }

  /// Gives each one's hits, dealt and taken.
  std::vector<std::size_t> play(std::chrono::milliseconds tick_time) {
    for (std::size_t tick = 0; tick < 60; ++tick) {
      for (std::size_t i = tick; i < players.size() && tick < 30; i += 30) players[i].cast("poke");
      harness.room().note_tick_time(tick_time);
      harness.step();
    }
    std::vector<std::size_t> counts;
    for (Player& player : players) {
      counts.push_back(
          static_cast<std::size_t>(std::ranges::count_if(player.all<Hit>(), [&](const Hit& hit) {
            return hit.victim == player.session.id() || hit.cast.caster == player.session.id();
          })));
      player.events.clear();
    }
    return counts;
  }

  TestRoom harness{game_of(R"(
    archetype.monk = { health = 1000000, body = { shape = "point" }, skills = ["poke"] }
    skill.poke = { area = { shape = "circle", radius = 50 }, damage = 1 })")};
  std::deque<Player> players;
};

TEST(Crowds, ThatOverloadTheirRoomGetFewerUpdatesButEveryHitOfTheirOwn) {
  Pile pile;
  const auto updates_in = [&](std::chrono::milliseconds tick_time) {
    const int before = pile.players.back().pipe->writes;
    EXPECT_THAT(pile.play(tick_time), ::testing::Each(2 * 299));
    return pile.players.back().pipe->writes - before;
  };
  EXPECT_LT(updates_in(60ms), 30);
  for (int tick = 0; tick < 200; ++tick) pile.harness.room().note_tick_time(2ms);
  EXPECT_EQ(updates_in(2ms), 60);
}

TEST(Crowds, AreThinnedNoMoreThanTheirRoomNeeds) {
  Throttle throttle;
  for (int tick = 0; tick < 200; ++tick) throttle.note(60ms, 30ms);
  EXPECT_EQ(throttle.thinning(), Throttle::most_thinning);
  // Most of the cost does not depend on the updates. One in five leaves a load of 0.8.
  for (int tick = 0; tick < 600; ++tick) {
    throttle.note(18ms + (30'100us / throttle.thinning()), 30ms);
    if (tick > 150) {
      ASSERT_THAT(throttle.thinning(), ::testing::AnyOf(4, 5)) << tick;
    }
  }
}

TEST(Crowds, AreSentTheSameBytesFromManyThreads) {
  const auto bytes_with = [](const Fanout& fanout) {
    Pile pile;
    pile.harness.room().share_work(fanout);
    for (std::size_t i = 0; i < pile.players.size(); ++i) {
      pile.players[i].pipe->reading = false;
      if (i % 60 == 0) pile.players[i].cast("poke");
    }
    pile.harness.step(3);
    std::vector<std::string> bytes;
    bytes.reserve(pile.players.size());
    for (const Player& player : pile.players) bytes.push_back(player.pipe->unread);
    return bytes;
  };
  EXPECT_TRUE(bytes_with([](std::size_t count, const Work& work) { work(0, count); }) ==
              bytes_with([](std::size_t count, const Work& work) {
                const std::jthread other(work, 0, count / 2);
                work(count / 2, count);
              }));
}

TEST(Crowds, OnALossyLaneNeverGoBackInTimeAndEndExact) {
  Crowd crowd(65'536, 20, 500, sim::LinkFaults{100ms, 60ms, 0.05, 0.05});
  crowd.play(240);
  const int writes = crowd.ann.pipe->writes;
  crowd.play(90);
  EXPECT_LT(crowd.ann.pipe->writes - writes, 5) << "every update should fit a datagram";
  EXPECT_GT(crowd.ann.pipe->channel->longest, 900);
  crowd.play(90, false);
  EXPECT_THAT(crowd.ann.session.entities(), ::testing::ElementsAreArray(crowd.harness.entities()));
}

}  // namespace
}  // namespace riposte::test
