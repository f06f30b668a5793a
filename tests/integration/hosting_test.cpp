// Rooms on real threads, with controllers that the test controls.
#include <gtest/gtest.h>

#include <latch>

#include "hosting/directory.hpp"
#include "hosting/health.hpp"
#include "hosting/room_host.hpp"
#include "net/thread_group.hpp"

namespace riposte {
namespace {

using namespace std::chrono_literals;

class CallingController final : public RoomController {
 public:
  explicit CallingController(std::function<void()> on_tick) : on_tick_(std::move(on_tick)) {}

  void take(const ControlRequestPtr& pending, Instant /*now*/) override { pending->finish(); }
  [[nodiscard]] int tick_rate() const override { return 128; }
  void run_tick(Instant /*now*/) override { on_tick_(); }
  void end(const RoomEnd& /*closure*/, Instant /*now*/) override {}
  Room* room() override { return nullptr; }
  RoomLog& room_log() override { return room_log_; }
  RoomStats stats() override { return {}; }

 private:
  std::function<void()> on_tick_;
  RoomLog room_log_{"room", {}, {}, {}, {}};
};

std::shared_ptr<RoomInfo> room_info_with(const RoomStats& stats, journal::Header header = {}) {
  auto room_info = std::make_shared<RoomInfo>(std::move(header), "", nullptr, "", nullptr);
  room_info->update(stats);
  return room_info;
}

TEST(Hosting, OneRoomThatHangsDoesNotStallAnother) {
  ThreadGroup thread_group("rooms", 2);
  const auto host = [&](const std::function<void()>& on_tick) {
    auto room = std::make_shared<RoomHost>(thread_group.context, 2, room_info_with({}), nullptr);
    room->start([on_tick](Instant) { return std::make_unique<CallingController>(on_tick); });
    return room;
  };
  std::atomic<bool> hangs = false;
  std::atomic<int> ticks_meanwhile = 0;
  std::latch enough(1);
  const auto slow = host([&] {
    hangs = true;
    enough.wait();
  });
  const auto other = host([&] {
    if (hangs && ++ticks_meanwhile == 20) enough.count_down();
  });
  thread_group.start();
  enough.wait();
  slow->end({});
  other->end({});
  thread_group.finish([] {});
  EXPECT_GE(ticks_meanwhile, 20);
}

TEST(Hosting, ARoomThatHangsTurnsNewcomersAway) {
  asio::io_context pool;
  const ServerOptions options{.hang_timeout = 1ms};
  Directory directory(pool, options, load_served_game({}).value(), nullptr);
  const auto pending = std::make_shared<ControlRequest>();
  pending->request.mutable_create_room()->set_id("r");
  pending->return_to([](const ControlRequestPtr&) {});
  ASSERT_FALSE(directory.create(pending));
  pool.poll();  // It opens, and then nobody runs it.
  std::this_thread::sleep_for(2ms);

  JoinRequest join_request;
  join_request.room = "r";
  EXPECT_EQ(directory.admit(nullptr, join_request, wire::Deframer(1)).value().detail,
            "the room has stopped ticking (--hang-timeout)");
  directory.stop();
  pool.run();
}

TEST(Overload, OfOneRoomClosesOnlyThatRoom) {
  const ServerOptions options{.threads = 2};
  const std::array rooms{room_info_with({.load = {2.0}}), room_info_with({.load = {0.39}})};
  EXPECT_FALSE(assess(rooms, options, {}).overloaded);
  EXPECT_TRUE(is_overloaded(*rooms[0], options));
  EXPECT_FALSE(is_overloaded(*rooms[1], options));
  EXPECT_TRUE(is_overloaded(*room_info_with({.thinned = true}), options));
  EXPECT_FALSE(is_overloaded(*room_info_with({.load = {2.0}}, {.stepped = true}), options));
}

TEST(Overload, OfTheThreadsOrTheCoresClosesTheServer) {
  const std::array busy{room_info_with({.load = {1.0}}), room_info_with({.load = {0.41}})};
  EXPECT_TRUE(assess(busy, {.threads = 2}, {}).overloaded);
  EXPECT_FALSE(assess(busy, {.threads = 2, .max_load = 0}, {}).overloaded);
  const std::array starved{room_info_with({.load = {0.1, 0.71}})};
  EXPECT_TRUE(assess(starved, {.threads = 8}, {}).overloaded);
}

TEST(Overload, IsNotOneStallButASteadyLoad) {
  Load load;
  load.note_tick(10s, 10s, 30);
  EXPECT_LT(std::max(load.working, load.waiting), 0.1);
  for (int tick = 0; tick < 90; ++tick) load.note_tick(25ms, 0ms, 30);
  EXPECT_NEAR(load.working, 0.73, 0.02);
}

}  // namespace
}  // namespace riposte
