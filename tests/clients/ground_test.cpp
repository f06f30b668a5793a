// The C++ client in a game with a map: how it comes by the map, and how it predicts on it.
#include <set>

#include "client_sim/network_simulator.hpp"
#include "clients/yard_tour.hpp"
#include "support/test_room.hpp"
#include "wire/framing.hpp"

namespace riposte::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Where a tour's strides were predicted to end, which the server is found to agree with.
std::vector<Position> tour_the_yard(const std::string& archetype, std::span<const TourLeg> tour,
                                    const std::shared_ptr<const Map>& map, sim::LinkFaults faults) {
  TestRoom harness(yard_game(map));
  std::vector<Position> predicted;
  std::size_t agreed = 0;
  client::Session* self = nullptr;
  const auto compare = [&] {
    if (self->last_input() == 0) return;
    ++agreed;
    EXPECT_EQ(self->find(self->id())->pose.at, predicted.at(self->last_input() - 1))
        << archetype << ", stride " << self->last_input();
  };
  client::Session session({.archetype = archetype, .map = map}, {.on_tick = compare});
  self = &session;
  sim::NetworkSimulator link(session, faults, 1, [&] { return harness.now(); });
  harness.connect(link);
  for (bool touring = true; touring && !::testing::Test::HasFailure();) {
    harness.step_in_parts(8, [&](std::size_t part) {
      link.deliver();
      if (part != 3 || !session.joined()) return;
      const auto input =
          tour_input(tour, static_cast<int>(predicted.size()), session.predicted().at);
      touring = input.has_value();
      session.stride(input.value_or(client::Input{}));
      predicted.push_back(session.predicted().at);
    });
  }
  EXPECT_GT(agreed, predicted.size() * 3 / 4);
  return predicted;
}

/// The heights at which it stayed for several ticks.
std::set<int> levels_of(const std::vector<Position>& way) {
  std::set<int> levels;
  for (std::size_t i = 3; i < way.size(); ++i) {
    if (way[i].y == way[i - 1].y && way[i].y == way[i - 2].y && way[i].y == way[i - 3].y)
      levels.insert(way[i].y.count);
  }
  return levels;
}

TEST(GroundPrediction, IsNeverCorrectedOnAMap) {
  const auto map = map_of(yard_map());
  for (const sim::LinkFaults faults : {sim::LinkFaults{150ms}, {150ms, 60ms, 0.02}}) {
    for (const std::string archetype : {"knight", "scout"}) {
      EXPECT_THAT(levels_of(tour_the_yard(archetype, walking_tour, map, faults)),
                  ::testing::IsSupersetOf({0, 800, 900, 2600}));
    }
    EXPECT_THAT(levels_of(tour_the_yard("bat", flying_tour, map, faults)),
                ::testing::IsSupersetOf({0, 2600}));
  }
}

TEST(GroundPrediction, KeepsAFlierUnderABridge) {
  const Ground ground({}, {}, 30, Speed(9810), map_of(yard_map()));
  Position at = yard_point(3.3, 1.3);
  Gait gait{Speed(8000)};
  for (int tick = 0; tick < 40; ++tick) {
    at = ground.advance(
        at, {.direction = tick % 2 == 0 || tick > 20 ? 0_deg : 180_deg, .jump = tick < 20},
        {Cylinder{0.3_m, 0.5_m}}, {.climb = Speed(4000), .flies = true}, gait);
  }
  EXPECT_GT(at.z, yard_point(3.3, 2.2).z);
  EXPECT_GT(at.y, 1.6_m);
  EXPECT_LE(at.y, 1.8_m);
}

TEST(GroundPrediction, IsNeverCorrectedWithGravityAlone) {
  EXPECT_THAT(levels_of(tour_the_yard("knight", walking_tour, nullptr, {150ms, 60ms})),
              ::testing::ElementsAre(0, 900));
}

TEST(GroundPrediction, FollowsALeapOnceItHasHeardOfIt) {
  const auto map = map_of(yard_map());
  TestRoom harness(yard_game(map));
  Player knight({.archetype = "knight", .map = map});
  sim::NetworkSimulator link(knight.session, {150ms}, 1, [&] { return harness.now(); });
  harness.connect(link);
  std::map<std::uint64_t, Position> predicted;
  int compared = 0;
  for (int tick = 0; tick < 60; ++tick) {
    harness.step_in_parts(8, [&](std::size_t) { link.deliver(); });
    client::Session& session = knight.session;
    if (const auto found = predicted.find(session.last_input()); found != predicted.end()) {
      EXPECT_EQ(session.find(session.id())->pose.at, found->second);
      compared += found->second.y > Length{} ? 1 : 0;
    }
    client::Input input{.walk = Angle{}};
    if (tick == 10) input.cast = {SkillId{1}, Angle{}};
    const std::uint64_t sequence = session.stride(input);
    if (!predicted.empty() || session.gait().leap.left > Tick{})
      predicted[sequence] = session.predicted().at;
  }
  EXPECT_GT(compared, 10);
}

TEST(Destination, GivesAClaimedMoverAPathAndWalksAnother) {
  const auto map = map_of(yard_map());
  TestRoom harness(yard_game(map));
  const Position goal = yard_point(3.5, 1.5, 2.6);
  for (const std::string archetype : {"scout", "knight"}) {
    Player& player = harness.join({.archetype = archetype, .map = map});
    const Position start = player.session.predicted().at;
    player.session.stride({.walk = client::Destination{goal}});
    harness.step(90);
    ASSERT_EQ(player.all<PathPlanned>().size(), 1);
    EXPECT_EQ(player.all<PathPlanned>().front().waypoints.back(), goal);
    EXPECT_EQ(player.session.predicted().at, archetype == "scout" ? start : goal);
    EXPECT_THAT(player.all<CommandRefused>(), IsEmpty());
  }
}

/// Of four pieces.
std::shared_ptr<const Map> padded_yard() {
  MapData data = yard_map();
  data.points.resize(data.points.size() + (3 * wire::map_piece_size / 12));
  return map_of(data);
}

TEST(MapDownload, FetchesTheGamesMapInPlaceOfAnother) {
  const auto map = padded_yard();
  TestRoom harness(yard_game(map));
  std::vector<std::string> fetched;
  client::Session session({.map = map_of(yard_map())},
                          {.on_map = [&](const auto& got) { fetched.emplace_back(got->bytes()); }});
  harness.connect(session);
  harness.step(2);
  ASSERT_TRUE(session.joined());
  EXPECT_EQ(session.game().map_hash, map->hash());
  EXPECT_EQ(session.game().map, nullptr);
  session.stride({.walk = Angle{}});
  EXPECT_EQ(session.predicted(), session.find(session.id())->pose);
  harness.step(10);
  ASSERT_EQ(fetched.size(), 1);
  EXPECT_TRUE(fetched.front() == map->bytes());
  session.stride({.walk = Angle{}});
  EXPECT_NE(session.predicted(), session.find(session.id())->pose);
}

TEST(MapDownload, FetchesNothingThatItWasGiven) {
  const auto map = padded_yard();
  TestRoom harness(yard_game(map));
  const Player& player = harness.join({.map = map});
  harness.step(10);
  EXPECT_EQ(player.session.game().map, map);
  EXPECT_LT(player.session.bytes_received(), wire::map_piece_size);
}

TEST(MapDownload, GoesOnWhereItStoppedAfterAResume) {
  const auto map = padded_yard();
  TestRoom harness(yard_game(map));
  Player& player = harness.join({});
  while (player.session.bytes_received() < 2 * wire::map_piece_size) harness.step();
  for (int resumes = 0; resumes < 2; ++resumes) {
    EXPECT_EQ(player.session.game().map != nullptr, resumes > 0);
    harness.cut(player);
    harness.reconnect(player);
    harness.step(10);
    ASSERT_NE(player.session.game().map, nullptr);
    EXPECT_LT(player.session.bytes_received(), map->bytes().size() + (wire::map_piece_size / 2));
  }
}

/// Why a session ends that is promised the yard, and is sent those bytes.
std::string objection_to(const std::string& bytes, std::size_t promised_size) {
  v1::ServerMessage message;
  v1::Game& game = *message.mutable_welcome()->mutable_game();
  game.set_tick_rate(30);
  game.mutable_map()->set_hash(map_of(yard_map())->hash());
  game.mutable_map()->set_size(static_cast<std::uint32_t>(promised_size));
  std::string stream;
  wire::append_frame(stream, message);
  message.mutable_map_piece()->set_data(bytes);
  wire::append_frame(stream, message);
  client::Session session({}, {});
  session.open({});
  session.receive(stream);
  return session.ending().value_or(client::Ending{}).detail;
}

TEST(MapDownload, EndsTheSessionOverAWrongMap) {
  const std::string right = encode_map(yard_map());
  const std::string other = encode_map(tiled_map({}));
  std::string damaged = right;
  damaged[100] = static_cast<char>(damaged[100] + 1);
  EXPECT_EQ(objection_to(right, right.size()), "");
  EXPECT_THAT(objection_to(other, other.size()), HasSubstr("not the one"));
  EXPECT_THAT(objection_to(damaged, right.size()), HasSubstr("damaged"));
  EXPECT_THAT(objection_to(right, right.size() - 1), HasSubstr("longer"));
  EXPECT_THAT(objection_to("", right.size()), HasSubstr("stopped"));
  EXPECT_THAT(objection_to(right, max_map_size + 1), HasSubstr("limit"));
}

}  // namespace
}  // namespace riposte::test
