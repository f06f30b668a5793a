#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include <nlohmann/json.hpp>

#include "riposte/client/connection.hpp"
#include "support/process.hpp"
#include "support/raw_client.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Serve : public ::testing::Test {
 protected:
  /// Returns once it has joined or been sent away.
  Player& join(const Server& server, client::Join join = {}) {
    Player& player = players.emplace_back(std::move(join));
    connections.emplace_back(loop, server.address(), player.session);
    EXPECT_TRUE(play_until([&] { return player.session.joined() || player.session.ending(); }));
    return player;
  }

  bool play_until(const std::function<bool()>& holds) {
    return eventually([&] {
      loop.poll();
      return holds();
    });
  }

  /// Whether it gets that many more ticks.
  bool plays_on(const Player& player, std::int64_t ticks = 3) {
    const Tick goal = player.session.tick() + Tick(ticks);
    return play_until([&] { return player.session.tick() >= goal || player.session.ending(); }) &&
           player.session.joined();
  }

  std::string duel_file = source_file("tests/data/duel.toml");
  client::Loop loop;
  std::deque<Player> players;
  std::deque<client::Connection> connections;
};

TEST_F(Serve, OneClientCastsAndASecondSeesTheHit) {
  const Server server({duel_file});
  Player& ann = join(server, {.name = "ann", .archetype = "knight"});
  const Player& bob = join(server, {.name = "bob", .archetype = "knight"});
  const Player& elsewhere = join(server, {.room = "other"});
  ann.cast("cleave");
  ASSERT_TRUE(play_until([&] { return !bob.all<Hit>().empty(); }));
  EXPECT_THAT(bob.all<Hit>(), ElementsAre(HitOn(bob.session.id(), 25)));
  EXPECT_EQ(bob.session.name_of(bob.all<Hit>()[0].cast.caster), "ann");
  EXPECT_EQ(bob.session.find(bob.session.id())->health, 75_hp);
  EXPECT_TRUE(plays_on(elsewhere));
  EXPECT_EQ(elsewhere.session.entities().size(), 1);
}

TEST_F(Serve, GivesOneNoticeAndPlaysOnWhileItDrains) {
  const Server server({"--drain", "1h"});
  const Player& ann = join(server);
  server.signal(SIGTERM);
  ASSERT_TRUE(play_until([&] { return !ann.notices.empty(); }));
  EXPECT_TRUE(plays_on(ann));
  EXPECT_THAT(ann.notices, ElementsAre(::testing::AllOf(::testing::Gt(50min), ::testing::Le(1h))));
}

TEST_F(Serve, TakesMessagesThatComeWithTheHelloOrByteByByte) {
  const Server server;
  const std::string bytes = hello_frame() + ping_frame();
  for (const std::size_t size : {bytes.size(), std::size_t{1}}) {
    RawClient raw(server.address());
    for (std::size_t i = 0; i < bytes.size(); i += size) raw.send(bytes.substr(i, size));
    EXPECT_TRUE(raw.receive().value().has_welcome());
    EXPECT_TRUE(eventually([&] { return raw.receive().value().pong().token() == 7; }));
  }
}

TEST_F(Serve, DropsBadClientsWithAReasonAndNobodyElseNotices) {
  const Server server;
  const Player& honest = join(server);
  std::string flood = hello_frame();
  for (int i = 0; i < 50'000; ++i) flood += ping_frame();
  const std::vector<std::pair<std::string, std::string>> cases{
      {ping_frame(), "malformed"},
      {"\x02\x0A" + std::string(1, '\0'), "wrong_version"},
      {"\x80\x80\x80\x80\x08", "oversized"},
      {hello_frame() + "\x80\x80\x80\x80\x08", "oversized"},
      {hello_frame() + "\x02\xFF\xFF", "malformed"},
      {flood, "flooding"}};
  for (const auto& [bytes, reason] : cases) {
    RawClient raw(server.address());
    raw.send(bytes);
    EXPECT_EQ(raw.farewell(), reason);
    EXPECT_TRUE(server.logs("dropped reason=" + reason));
    EXPECT_TRUE(plays_on(honest));
  }
}

TEST_F(Serve, DropsSilentClientsBeforeAndAfterTheirHello) {
  const Server server({"--idle-timeout", "400ms"});
  RawClient mute(server.address());
  RawClient quiet(server.address());
  quiet.send(hello_frame());
  EXPECT_EQ(mute.farewell(), "silent");
  EXPECT_EQ(quiet.farewell(), "silent");
}

TEST_F(Serve, DropsAClientThatStopsReading) {
  // One update that is larger than the kernel's buffers stands in for minutes of them.
  std::string game = contents_of(duel_file) + "\n";
  for (int i = 0; i < 25'000; ++i)
    game += "[[npc]]\narchetype = 'dummy'\nat = [" + std::to_string(i / 400.0) + ", 1]\n";
  Folder folder;
  const Server server(
      {folder.write("large.toml", game), "--max-backlog", "100000", "--idle-timeout", "1h"});
  const RawClient sleeper(server.address());
  sleeper.send(hello_frame());
  EXPECT_TRUE(server.logs("dropped reason=not_reading"));
}

TEST_F(Serve, DoesNotCountALargeWelcomeAgainstAClient) {
  std::string game = contents_of(duel_file) + "\n";
  for (int i = 0; i < 5000; ++i)
    game += "[trigger." + std::string(100, 'x') + std::to_string(i) +
            "]\nshape = 'point'\non = false\n";
  Folder folder;
  const Server server(
      {folder.write("large.toml", game), "--max-backlog", "100000", "--idle-timeout", "1h"});
  const RawClient slow(server.address());
  slow.send(hello_frame());
  EXPECT_TRUE(plays_on(join(server), 10));
  server.signal(SIGTERM);
  EXPECT_TRUE(server.logs("stopped"));
  EXPECT_THAT(server.err(), Not(HasSubstr("not_reading")));
}

TEST_F(Serve, ASessionThatLeavesWhileItIsAwayStaysGone) {
  const Server server;
  Player& player = join(server);
  connections.back().cut();
  player.session.leave();
  // Longer than its first back-off.
  EXPECT_TRUE(plays_on(join(server), 10));
  EXPECT_FALSE(player.session.joined());
  EXPECT_EQ(player.session.ending().value().reason, "left");
}

TEST_F(Serve, TurnsAwayClientsAndRoomsPastTheirLimits) {
  const Server server({"--max-clients", "3", "--max-rooms", "1"});
  join(server, {.room = "a"});
  join(server, {.room = "a"});
  EXPECT_THAT(join(server, {.room = "b"}).session.ending().value().detail,
              HasSubstr("--max-rooms"));
  EXPECT_TRUE(eventually([&] { return join(server, {.room = "a"}).session.joined(); }));
  EXPECT_THAT(join(server, {.room = "a"}).session.ending().value().detail,
              HasSubstr("--max-clients"));
}

TEST_F(Serve, ClosesARoomThatStandsEmptyAndOpensItAgain) {
  const Server server;
  join(server, {.room = "a"});
  connections.clear();
  EXPECT_TRUE(server.logs("room_closed room=a"));
  EXPECT_TRUE(plays_on(join(server, {.room = "a"})));
}

TEST_F(Serve, OutlivesRunningOutOfDescriptors) {
  const Server server({"--idle-timeout", "1h"}, "ulimit -n 40");
  const Player& honest = join(server);
  {
    std::deque<RawClient> crowd;
    for (int i = 0; i < 60; ++i) crowd.emplace_back(server.address());
    EXPECT_EQ(crowd.back().farewell(), "full");
    EXPECT_TRUE(server.logs("out of file descriptors"));
    EXPECT_TRUE(plays_on(honest, 15));
  }
  EXPECT_TRUE(eventually([&] { return join(server).session.joined(); }));
}

TEST_F(Serve, SaysFarewellAndStopsOnASignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Server server;
    RawClient visitor(server.address());
    const Player& player = join(server);
    server.signal(signal);
    EXPECT_TRUE(play_until([&] { return player.ending() == "shutdown"; }));
    EXPECT_EQ(visitor.farewell(), "shutdown");
    EXPECT_EQ(server.wait(), 0);
    EXPECT_THAT(server.err(), HasSubstr("stopped"));
  }
}

TEST_F(Serve, NamesAPortThatIsTaken) {
  const Server server;
  Process second(
      riposte({"serve", "--port", server.address().substr(server.address().find(':') + 1)}));
  EXPECT_EQ(second.wait(), 2);
  EXPECT_THAT(second.err(), HasSubstr("Address already in use"));
}

TEST_F(Serve, KeepsAPlayersNameAsTextInEitherLog) {
  const std::string name = "a\"\n\x1b[2J{} 騎士";
  const Server text;
  join(text, {.name = name});
  EXPECT_TRUE(text.logs(R"(player="a\"\x0a\x1b[2J{} 騎士")"));

  const Server in_json({"--log-format", "json"});
  join(in_json, {.name = name});
  ASSERT_TRUE(in_json.logs("joined"));
  EXPECT_EQ(nlohmann::json::parse(lines_of(in_json.err()).back())["player"], name);
}

TEST_F(Serve, TicksAndStopsWhileNobodyReadsItsLog) {
  const Folder folder;
  const std::string pipe = folder / "log";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDWR | O_CLOEXEC);
  fcntl(reader, F_SETPIPE_SZ, 4096);
  // Only the first line is ever taken from the pipe.
  const Server server({}, "(head -n 1 " + pipe + " >&2 &); exec 2>" + pipe);
  const Player& honest = join(server);
  for (int i = 0; i < 200; ++i) {
    RawClient raw(server.address());
    raw.send(ping_frame());
    ASSERT_EQ(raw.farewell(), "malformed");
  }
  EXPECT_TRUE(plays_on(join(server)));
  EXPECT_TRUE(plays_on(honest));
  server.signal(SIGTERM);
  EXPECT_TRUE(play_until([&] { return honest.ending() == "shutdown"; }));
}

}  // namespace
}  // namespace riposte::test
