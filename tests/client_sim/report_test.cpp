#include "client_sim/capacity.hpp"
#include "client_sim/report_html.hpp"
#include "client_sim/report_json.hpp"
#include "client_sim/report_text.hpp"
#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// One of two shards, whose casts all took that long in that second.
sim::Report shard_with(std::uint32_t shard, int casts, std::chrono::milliseconds latency,
                       std::uint64_t second = 0) {
  sim::Report report{
      .run_id = "run", .shard_count = 2, .shards = {shard}, .clients = 5, .elapsed = 1s};
  report.thresholds.limits["cast_p99"] = 100;
  sim::Tally tally;
  for (int cast = 0; cast < casts; ++cast) tally.cast_latency.add(latency);
  report.timeline.add(second, tally);
  return report;
}

TEST(Shards, MergeByTheirHistogramsAndNotByTheirPercentiles) {
  const auto read_back = [](const sim::Report& report) {
    return sim::from_json(sim::to_json(report)).value();
  };
  const sim::Report slow = read_back(shard_with(2, 5, 900ms, 2000));
  EXPECT_EQ(slow.status(), 1);
  const sim::Report whole =
      sim::merge({{"a", read_back(shard_with(1, 995, 20ms))}, {"b", slow}}).value();
  EXPECT_EQ(whole.status(), 0);
  EXPECT_EQ(whole.clients, 10);
  EXPECT_NEAR(whole.timeline.total().cast_latency.quantile(0.99).value(), 20, 0.2);
  EXPECT_NEAR(whole.timeline.total(1000s).cast_latency.quantile(0.5).value(), 900, 9);
  EXPECT_LE(whole.timeline.intervals.size(), 900);
}

TEST(Shards, ThatAreMissingRepeatedForeignOrInvalidNeverPass) {
  const sim::Report first = shard_with(1, 10, 20ms);
  sim::Report second = shard_with(2, 10, 20ms);
  EXPECT_THAT(sim::summary(sim::merge({{"a", first}}).value()),
              HasSubstr("invalid: shard 2 of 2 is missing"));
  EXPECT_EQ(sim::merge({{"a", first}, {"b", first}}).error(), "b: holds shard 1 again");
  second.doubts = {"it sent late"};
  EXPECT_EQ(sim::merge({{"a", first}, {"b", second}}).value().status(), 3);
  second.thresholds.warm_up = 1s;
  EXPECT_EQ(sim::merge({{"a", first}, {"b", second}}).error(), "b: was run to another plan");
  second.run_id = "other";
  EXPECT_THAT(sim::merge({{"a", first}, {"b", second}}).error(), HasSubstr("is of the run"));
  EXPECT_THAT(sim::from_json("{}").error(), HasSubstr("is not a report"));
}

TEST(Thresholds, FailWhenNothingWasMeasuredAndSkipTheWarmUp) {
  sim::Report report = shard_with(1, 10, 900ms);
  report.thresholds.warm_up = 1s;
  EXPECT_THAT(sim::objections(report), HasSubstr("cast_p99 is not measured"));
  report.timeline.add(1, shard_with(1, 10, 20ms).timeline.total());
  EXPECT_EQ(report.status(), 0);
  report.timeline.intervals[0].fail("lost", "");
  EXPECT_EQ(sim::objections(report), "errors is 1, and must be at most 0");
}

TEST(HtmlReport, KeepsAServersWordsAsText) {
  sim::Report report = shard_with(1, 10, 20ms);
  report.name = report.run_id = "<script>";
  report.timeline.intervals[0].fail("<script>", "</td><script>");
  EXPECT_THAT(sim::to_html(report),
              ::testing::AllOf(Not(HasSubstr("<script")), HasSubstr("&#60;script&#62;")));
}

TEST(Capacity, IsFoundWithinFivePercentUnlessTheTesterGivesOutFirst) {
  const auto search = [](std::uint32_t first, std::uint32_t server_holds,
                         std::uint32_t tester_holds) {
    return sim::find_capacity(first, 100'000, [=](std::uint32_t clients) {
      sim::Report report = shard_with(1, 1, clients <= server_holds ? 20ms : 900ms);
      if (clients > tester_holds) report.doubts = {"it sent late"};
      return report;
    });
  };
  for (const std::uint32_t first : {1U, 10U, 5000U}) {
    const sim::Report found = search(first, 1234, 9000);
    EXPECT_EQ(found.status(), 0);
    EXPECT_THAT(found.capacity(), ::testing::AllOf(::testing::Le(1234), ::testing::Ge(1175)));
  }
  EXPECT_THAT(sim::summary(search(10, 1234, 500)), HasSubstr("capacity      at least 500 clients"));
  EXPECT_EQ(search(10, 1234, 500).status(), 3);
  EXPECT_EQ(search(10, 200'000, 200'000).status(), 3);
  EXPECT_EQ(search(10, 0, 9000).status(), 1);
}

}  // namespace
}  // namespace riposte::test
