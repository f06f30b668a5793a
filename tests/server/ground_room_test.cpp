// What a room sends of maps, paths and shots, to clients that write their own messages.
#include "support/grid_map.hpp"
#include "support/test_room.hpp"
#include "wire/events.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view snipers = R"(
  game = { gravity = 10, teams = ["near", "far"], view_range = 10 }
  spawn = [{ team = "near" }, { team = "far", at = [0, 25] }]
  archetype.sniper = { health = 99, speed = 6, skills = "shot", body = { shape = "cylinder", radius = 0.5, height = 2 } }
  skill.shot = { area = { shape = "ray", length = 50, at = [0, 1, 0] }, max_pitch = 30, damage = 1 })";

/// The messages that have come since the last call.
std::vector<v1::ServerMessage> read_all(Pipe& pipe) {
  wire::Deframer deframer(wire::max_server_message);
  deframer.feed(std::exchange(pipe.unread, {}));
  std::vector<v1::ServerMessage> messages;
  while (const auto bytes = deframer.next())
    EXPECT_TRUE(wire::parse(*bytes, messages.emplace_back()));
  return messages;
}

class GroundRoom : public ::testing::Test {
 protected:
  std::shared_ptr<Pipe> join(const std::vector<std::string>& features) {
    auto pipe = std::make_shared<Pipe>();
    JoinRequest request;
    request.features = features;
    pipe->seat =
        harness.room().join(pipe, request, wire::Deframer(wire::max_client_message), harness.now());
    harness.step();
    return pipe;
  }

  v1::MapPiece piece_at(Pipe& pipe, std::size_t offset) {
    v1::ClientMessage message;
    message.mutable_map_request()->set_offset(static_cast<std::uint32_t>(offset));
    std::string bytes;
    wire::append_frame(bytes, message);
    pipe.unread.clear();
    harness.room().receive(pipe.seat, bytes, harness.now());
    harness.step();
    return read_all(pipe).back().map_piece();
  }

  std::shared_ptr<const Map> map = grid_map({.cells = 60});
  TestRoom harness{game_on(map, snipers)};
};

TEST_F(GroundRoom, TellsAnOlderClientWhatItLacks) {
  const auto farewell = [&](const std::vector<std::string>& features) {
    return read_all(*join(features)).at(0).farewell().detail();
  };
  EXPECT_THAT(farewell({}),
              AllOf(HasSubstr(R"("ground" (gravity and maps))"), HasSubstr(R"("shots")")));
  EXPECT_THAT(farewell({"ground", "unheard_of"}),
              AllOf(Not(HasSubstr("ground")), HasSubstr("shots")));
  EXPECT_EQ(farewell({"ground", "shots"}), "");
  EXPECT_THAT(features_needed(*duel()), IsEmpty());
}

TEST_F(GroundRoom, SendsItsMapInPiecesAndAtMostTwice) {
  const auto pipe = join({"ground", "shots"});
  const v1::MapInfo info = read_all(*pipe).at(0).welcome().game().map();
  EXPECT_EQ(info.hash(), map->hash());
  ASSERT_GT(info.size(), 2 * wire::map_piece_size);
  EXPECT_EQ(piece_at(*pipe, UINT32_MAX).data(), "");
  for (int round = 0; round < 2; ++round) {
    std::string bytes;
    for (int piece = 0; piece < 99 && bytes.size() < info.size(); ++piece)
      bytes += piece_at(*pipe, bytes.size()).data();
    EXPECT_TRUE(bytes == map->bytes());
  }
  EXPECT_EQ(piece_at(*pipe, 0).data(), "");
}

TEST_F(GroundRoom, TellsAPathOnlyToItsWalker) {
  const Player& ann = harness.join({.team = "near"});
  const Player& bob = harness.join({.team = "near"});
  harness.room().order(GoTo{ann.session.id(), at(3, 4)});
  harness.step();
  EXPECT_THAT(ann.all<PathPlanned>(),
              ElementsAre(PathPlanned{ann.session.id(), true, false, {at(3, 4)}}));
  EXPECT_THAT(bob.events, IsEmpty());
}

TEST_F(GroundRoom, HidesWhereARayMetAnUnseenVictim) {
  const Player& ann = harness.join({.team = "near"});
  const Player& far = harness.join({.team = "far"});
  harness.room().order(Cast{.entity = ann.session.id(), .pitch = 1_deg});
  harness.step();
  EXPECT_EQ(ann.all<CastStarted>().at(0).pitch, 1_deg);
  EXPECT_EQ(far.all<Hit>().at(0).impact, (Position{0_m, 1.428_m, 24.5_m}));
  EXPECT_EQ(ann.all<Hit>().at(0).impact, std::nullopt);
}

}  // namespace
}  // namespace riposte::test
