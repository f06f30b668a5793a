// A room that throws, on real threads, and one whose recovery ends its server.
#include <gmock/gmock.h>

#include <future>

#include "hosting/directory.hpp"
#include "hosting/fanout.hpp"
#include "hosting/recovery_marker.hpp"
#include "net/thread_group.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

v1::Response ask_through(
    const std::function<std::optional<Problem>(const ControlRequestPtr&)>& send) {
  const auto pending = std::make_shared<ControlRequest>();
  const auto done = std::make_shared<std::promise<void>>();
  pending->return_to([done](const ControlRequestPtr&) { done->set_value(); });
  if (const auto problem = send(pending)) pending->fail(*problem);
  done->get_future().wait();
  return pending->response;
}

TEST(RoomFailure, OfOneThatThrowsIsToldAndSparesTheOthers) {
  Game game = *duel();
  game.damage_function = [](const DamageCase&) -> Health { throw std::logic_error("a bug"); };
  ThreadGroup threads("rooms", 2);
  const ServerOptions options;
  Directory directory(threads.context, options, {std::make_shared<const Game>(game)}, nullptr);
  threads.start();
  const auto send_batch = [&](const char* room, const std::function<void(v1::Item&)>& fill) {
    return ask_through([&](const ControlRequestPtr& pending) {
      fill(*pending->request.mutable_batch()->add_items());
      return directory.forward(*directory.find(room), pending);
    });
  };
  const auto spawn = [](v1::Item& item) { item.mutable_spawn()->set_archetype("knight"); };
  for (const char* room : {"doomed", "other"}) {
    ask_through([&](const ControlRequestPtr& pending) {
      pending->request.mutable_create_room()->set_id(room);
      return directory.create(pending);
    });
    EXPECT_TRUE(send_batch(room, spawn).batch().items(0).ok());
  }

  const v1::Response fatal = send_batch("doomed", [](v1::Item& item) {
    item.set_entity(1);
    item.mutable_damage()->set_amount(1);
  });
  for (const v1::Response& response : {fatal, send_batch("doomed", spawn)}) {
    EXPECT_EQ(response.error().code(), "closed");
    EXPECT_EQ(response.error().message(), "room: has failed: it met an error: a bug");
  }
  EXPECT_EQ(directory.find("doomed")->stats().state, "failed");
  EXPECT_TRUE(directory.find("doomed")->feed->extent().ended);
  EXPECT_EQ(directory.health().rooms, 1);
  EXPECT_THAT(metrics::scrape({}),
              ::testing::HasSubstr("riposte_rooms_failed_total{cause=\"error\"} 1"));
  EXPECT_TRUE(send_batch("other", spawn).batch().items(0).ok());
  threads.finish([&] { directory.stop(); });
}

TEST(RoomFailure, OnAHelpingThreadReachesTheRoomsOwn) {
  ThreadGroup threads("rooms", 2);
  threads.start();
  const std::thread::id own = std::this_thread::get_id();
  std::atomic<bool> helped = false;
  const auto failure = attempt(nullptr, [&] {
    fanout_over(threads.context, 2)(1000, [&](std::size_t, std::size_t) {
      if (std::this_thread::get_id() == own) {
        helped.wait(false);
        return;
      }
      helped = true;
      helped.notify_all();
      throw std::bad_alloc();
    });
  });
  EXPECT_EQ(failure.value().reason, "the server ran out of memory");
  threads.finish([] {});
}

void die_recovering(const std::string& room, int signal) {
  const RecoveryMarker marker(room);
  if (!marker.verdict()) std::ignore = raise(signal);
}

TEST(RecoveryDeathTest, ACrashSetsTheRoomAsideAtOnce) {
  const Folder room;
  EXPECT_EXIT(die_recovering(room / "", SIGABRT), ::testing::KilledBySignal(SIGABRT), "");
  EXPECT_THAT(RecoveryMarker(room / "").verdict(),
              ::testing::Optional(::testing::HasSubstr("crashed")));
}

TEST(RecoveryDeathTest, OnlyThreeKillsInARowDo) {
  for (const int kills : {2, 3}) {
    const Folder room;
    for (int start = 0; start < kills; ++start)
      EXPECT_EXIT(die_recovering(room / "", SIGKILL), ::testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(RecoveryMarker(room / "").verdict().has_value(), kills == 3);
    EXPECT_FALSE(std::filesystem::exists(room / "recovering"));
  }
}

}  // namespace
}  // namespace riposte::test
