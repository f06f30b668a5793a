// What the C++ client library takes from a server.
#include <csignal>

#include "riposte/client/connection.hpp"
#include "support/process.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

TEST(LibraryLimits, AMessageOfOver64MiBEndsTheSession) {
  for (const std::size_t extra : {0U, 1U}) {
    TestRoom harness(duel());
    Player& ann = harness.join({});
    std::string length;
    wire::append_varint(length, (std::size_t{64} << 20U) + extra);
    ann.session.receive(length);
    EXPECT_EQ(ann.session.ending().value_or(client::Ending{}).detail,
              extra == 0 ? "" : "a message is longer than the limit of 64 MiB");
  }
}

TEST(LibraryLimits, SilenceCountsAgainstTheTimeToResume) {
  TestRoom harness(duel());
  Player& ann = harness.join({.resume_for = 25s});
  int tries = 0;
  while (ann.session.lose({"lost", "", 10s})) ++tries;
  EXPECT_EQ(tries, 3);
}

/// A session whose server stands still once it has joined.
class StillServerLimits : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(poll_until([&] { return session.joined(); }));
    server.signal(SIGSTOP);
  }

  void TearDown() override {
    server.signal(SIGCONT);
    EXPECT_TRUE(poll_until([&] { return resumed || session.ending(); }));
    EXPECT_TRUE(resumed);
  }

  bool poll_until(const std::function<bool()>& holds) {
    return eventually([&] {
      loop.poll();
      return holds();
    });
  }

  std::string drop;
  Duration silence{};
  bool resumed = false;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  Server server{{"--idle-timeout", "1h", "--grace", "1h"}};
  client::Loop loop;
  client::Session session{{},
                          {.on_drop =
                               [this](const client::Ending& why) {
                                 drop = why.detail;
                                 silence = why.silence;
                               },
                           .on_resume = [this](bool /*events_lost*/) { resumed = true; }}};
  client::Connection connection{loop, server.address(), session};
};

TEST_F(StillServerLimits, ASessionResumesAfter10SecondsOfSilence) {
  ASSERT_TRUE(poll_until([&] { return !drop.empty(); }));
  EXPECT_THAT(drop, ::testing::HasSubstr("no answer for 10 s"));
  EXPECT_GE(silence, 10s);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 10s);
}

TEST_F(StillServerLimits, ASessionResumesOnceOver1MiBIsUnread) {
  // The kernel's buffers take some first.
  std::size_t sent = 0;
  for (; drop.empty() && sent < (std::size_t{64} << 20U); sent += 4096) {
    session.send({.message = std::string(4080, 'x')});
    loop.poll();
  }
  EXPECT_THAT(drop, ::testing::HasSubstr("the server left more than 1 MiB unread"));
  EXPECT_GT(sent, std::size_t{1} << 20U);
}

}  // namespace
}  // namespace riposte::test
