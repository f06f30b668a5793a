// Rooms on real threads, with desks that the test controls.
#include <gtest/gtest.h>

#include <latch>

#include "net/checkup.hpp"
#include "net/directory.hpp"
#include "net/room_host.hpp"
#include "serve/crew.hpp"

namespace riposte {
namespace {

using namespace std::chrono_literals;

class CallingDesk final : public Desk {
 public:
  explicit CallingDesk(std::function<void()> on_beat) : on_beat_(std::move(on_beat)) {}

  void take(const ErrandPtr& errand, Instant /*now*/) override { errand->finish(); }
  [[nodiscard]] int beats_a_second() const override { return 128; }
  void beat(Instant /*now*/) override { on_beat_(); }
  void end(const Closure& /*closure*/, Instant /*now*/) override {}
  Room* room() override { return nullptr; }
  Chronicle& chronicle() override { return chronicle_; }
  Vitals vitals() override { return {}; }

 private:
  std::function<void()> on_beat_;
  Chronicle chronicle_{"room", {}, {}, {}, {}};
};

std::shared_ptr<Dossier> dossier_with(const Vitals& vitals, journal::Header header = {}) {
  auto dossier = std::make_shared<Dossier>(std::move(header), "", nullptr, "", nullptr);
  dossier->update(vitals);
  return dossier;
}

TEST(Hosting, OneRoomThatHangsDoesNotStallAnother) {
  Crew crew("rooms", 2);
  const auto host = [&](const std::function<void()>& on_beat) {
    auto room = std::make_shared<RoomHost>(crew.context, 2, dossier_with({}), nullptr);
    room->start([on_beat](Instant) { return std::make_unique<CallingDesk>(on_beat); });
    return room;
  };
  std::atomic<bool> hangs = false;
  std::atomic<int> beats_meanwhile = 0;
  std::latch enough(1);
  const auto slow = host([&] {
    hangs = true;
    enough.wait();
  });
  const auto other = host([&] {
    if (hangs && ++beats_meanwhile == 20) enough.count_down();
  });
  crew.start();
  enough.wait();
  slow->end({});
  other->end({});
  crew.finish([] {});
  EXPECT_GE(beats_meanwhile, 20);
}

TEST(Hosting, ARoomThatHangsTurnsNewcomersAway) {
  asio::io_context pool;
  const ServerOptions options{.hang_timeout = 1ms};
  Directory directory(pool, options, load_served_game({}).value(), nullptr);
  const auto errand = std::make_shared<Errand>();
  errand->request.mutable_create_room()->set_id("r");
  errand->return_to([](const ErrandPtr&) {});
  ASSERT_FALSE(directory.create(errand));
  pool.poll();  // It opens, and then nobody runs it.
  std::this_thread::sleep_for(2ms);

  Applicant applicant;
  applicant.room = "r";
  EXPECT_EQ(directory.admit(nullptr, applicant, wire::Deframer(1)).value().detail,
            "the room has stopped ticking (--hang-timeout)");
  directory.stop();
  pool.run();
}

TEST(Overload, OfOneRoomClosesOnlyThatRoom) {
  const ServerOptions options{.threads = 2};
  const std::array rooms{dossier_with({.load = {2.0}}), dossier_with({.load = {0.39}})};
  EXPECT_FALSE(assess(rooms, options, {}).overloaded);
  EXPECT_TRUE(is_overloaded(*rooms[0], options));
  EXPECT_FALSE(is_overloaded(*rooms[1], options));
  EXPECT_TRUE(is_overloaded(*dossier_with({.thinned = true}), options));
  EXPECT_FALSE(is_overloaded(*dossier_with({.load = {2.0}}, {.stepped = true}), options));
}

TEST(Overload, OfTheThreadsOrTheCoresClosesTheServer) {
  const std::array busy{dossier_with({.load = {1.0}}), dossier_with({.load = {0.41}})};
  EXPECT_TRUE(assess(busy, {.threads = 2}, {}).overloaded);
  EXPECT_FALSE(assess(busy, {.threads = 2, .max_load = 0}, {}).overloaded);
  const std::array starved{dossier_with({.load = {0.1, 0.71}})};
  EXPECT_TRUE(assess(starved, {.threads = 8}, {}).overloaded);
}

TEST(Overload, IsNotOneStallButASteadyLoad) {
  Load load;
  load.note_beat(10s, 10s, 30);
  EXPECT_LT(std::max(load.working, load.waiting), 0.1);
  for (int beat = 0; beat < 90; ++beat) load.note_beat(25ms, 0ms, 30);
  EXPECT_NEAR(load.working, 0.73, 0.02);
}

}  // namespace
}  // namespace riposte
