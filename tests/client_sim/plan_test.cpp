#include "client_sim/plan_file.hpp"

#include "support/arena.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string error_of(const auto& result) { return result ? "" : result.error(); }

sim::Plan launch_day() {
  sim::Plan plan;
  sim::PlanFiles files;
  EXPECT_EQ(error_of(sim::read_plan(source_file("client_sim/launch_day.toml"), plan, files)), "");
  return plan;
}

TEST(Plans, RampHoldAndSpike) {
  const sim::Plan plan = launch_day();
  EXPECT_EQ(plan.duration(), 60s);
  EXPECT_EQ(plan.most_clients(), 700);
  for (const auto& [time, clients] :
       {std::pair(0ms, 0U), {7500ms, 200U}, {20s, 400U}, {35s, 700U}, {45s, 400U}})
    EXPECT_EQ(plan.clients_at(time), clients) << time.count();
}

TEST(Plans, MixTheirGroupsInEveryRoom) {
  const sim::Plan plan = launch_day();
  for (std::uint32_t room = 0; room < 14; ++room) {
    int roamers = 0;
    for (std::uint32_t client = 50 * room; client < 50 * (room + 1); ++client) {
      ASSERT_EQ(plan.room_of(client), room);
      const sim::Group group = plan.group_of(client);
      roamers +=
          group.behaviour == sim::Behaviour::roam && group.link.value_or(plan.link).loss == 0.02
              ? 1
              : 0;
    }
    EXPECT_NEAR(roamers, 12.5, 2) << room;
  }
}

TEST(Plans, KeepARoomOnOneServerAndEndItsMatchesAtItsOwnTimes) {
  sim::Plan plan = launch_day();
  plan.addresses = {"one", "two"};
  EXPECT_EQ(plan.address_of(49, 0), "one");
  EXPECT_EQ(plan.address_of(50, 0), "two");
  EXPECT_EQ(plan.match_of(0, 39s), 0);
  EXPECT_EQ(plan.match_of(50, 39s), 1);
  EXPECT_EQ(plan.join_of(50, 1).room, "room-2.2");
  for (std::uint32_t client = 0; client < 700; ++client)
    EXPECT_LT(std::uint64_t{plan.match_of(client, 59'999ms)} * 700, plan.seats_needed());
}

TEST(Plans, NameEveryCheaterApart) {
  const sim::Plan plan{.stages = {{1s, 4, 4}}, .groups = {{sim::Behaviour::cheat}}, .cheaters = 2};
  std::vector<std::string> names(4);
  for (std::uint32_t client = 0; client < 4; ++client) names[client] = plan.join_of(client, 0).name;
  EXPECT_THAT(names, ::testing::ElementsAre("cheater-3", "cheater-4", "cheater-2", "cheater-1"));
}

TEST(Plans, ListEveryMistakeWithItsLine) {
  Folder folder;
  sim::Plan plan;
  sim::PlanFiles files;
  const std::string file = folder.write("plan.toml", R"(loss = 2
stage = [{ ramp = "1s" }, { hold = "1s", spike = "1s" }]
group = [{ behaviour = "dual", link = "wifi", share = 0 }]
thresholds = { cast_p98 = "1s", confirmed = "lots" }
rooms = 2
room_size = 5)");
  EXPECT_THAT(error_of(sim::read_plan(file, plan, files)),
              AllOf(HasSubstr(R"(plan.toml:1: loss must be 0% to 100%)"),
                    HasSubstr("needs clients"), HasSubstr("must have one of ramp, hold and spike"),
                    HasSubstr(R"(did you mean "duel"?)"), HasSubstr(R"("wifi")"),
                    HasSubstr("must be more than 0"), HasSubstr(R"(did you mean "cast_p99"?)"),
                    HasSubstr("plan.toml:4: thresholds.confirmed must be"),
                    HasSubstr("room_size cannot be given together with rooms")));
}

TEST(Seats, AreReadAsASpreadsheetSavesThemAndNeverQuoted) {
  Folder folder;
  const auto seats = sim::read_seats(folder.write(
      "seats.csv",
      "\xEF\xBB\xBF"
      "address,token\r\n\"a.example:1\",eyA.B.C\r\n\r\n# spare\r\neyD.E.F\r\n[::1]:2\t\r\n"));
  ASSERT_EQ(seats.value().size(), 3);
  EXPECT_EQ(std::pair((*seats)[0].address, (*seats)[0].token),
            (std::pair<std::string, std::string>("a.example:1", "eyA.B.C")));
  EXPECT_EQ((*seats)[1].token, "eyD.E.F");
  EXPECT_EQ((*seats)[2].address, "[::1]:2");
  EXPECT_THAT(error_of(sim::read_seats(folder.write("two", "eyA.B.C\neyA.B.C eysecret.E.F\n"))),
              AllOf(HasSubstr("two:2: must be"), ::testing::Not(HasSubstr("secret"))));
  EXPECT_EQ(sim::read_seats(folder.write("one", "sep=;\nserver\nhost:1\n")).value().size(), 1);
  EXPECT_THAT(error_of(sim::read_seats(folder.write("word", "host:1\nspare\n"))),
              HasSubstr("word:2: must be"));
}

}  // namespace
}  // namespace riposte::test
