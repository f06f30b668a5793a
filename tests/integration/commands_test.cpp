#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace riposte::test {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(JudgeCommand, AgreesWithEveryReferenceCase) {
  const std::string file = source_file("tests/data/areas.jsonl");
  Process judge(riposte({"judge", file}));
  ASSERT_EQ(judge.wait(), 0) << judge.err();
  const auto cases = lines_of(contents_of(file));
  const auto answers = lines_of(judge.out());
  ASSERT_EQ(cases.size(), 1500);
  ASSERT_EQ(answers.size(), cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const json asked = json::parse(cases[i]);
    const json answer = json::parse(answers[i]);
    EXPECT_EQ(answer["id"], asked["id"]);
    EXPECT_EQ(answer["hit"], asked["expect"]["hit"]) << cases[i];
    EXPECT_NEAR(answer["gap"].get<double>(), asked["expect"]["gap"].get<double>(), 0.003)
        << cases[i];
  }
}

TEST(JudgeCommand, GoesOnAfterABadLine) {
  const std::string good = R"({"area":{"shape":"circle","radius":1},"body":{"shape":"point"}})";
  Process judge(riposte({"judge"}), "\xEF\xBB\xBF" + good + "\r\n\r\n{oops\n" +
                                        std::string(3'000'000, 'x') + "\n" + good);
  EXPECT_EQ(judge.wait(), 2);
  EXPECT_THAT(lines_of(judge.out()),
              ElementsAre(HasSubstr(R"("hit":true)"), HasSubstr(R"("error":"line 3: )"),
                          HasSubstr("line 4: the line is longer"), HasSubstr(R"("hit":true)")));
}

TEST(CheckCommand, ListsMistakesOrSaysThatThereAreNone) {
  Folder folder;
  const std::string bad =
      folder.write("bad.toml", "[archetype.a]\nhealth = 1\nbody.shape = 'point'\nsped = 1");
  for (const char* command : {"check", "serve"}) {
    Process run(riposte({command, bad}));
    EXPECT_EQ(run.wait(), 2);
    EXPECT_EQ(run.err(), bad + ":4: unknown key \"sped\"; did you mean \"speed\"?\n");
  }
  Process good(riposte({"check", source_file("examples/arena/game.toml")}));
  EXPECT_EQ(good.wait(), 0);
  EXPECT_THAT(good.out(), HasSubstr(": ok"));
}

TEST(Commands, NameUnusableInputAndExitWithTwo) {
  const Folder folder;
  const std::vector<std::pair<Words, std::string>> cases{
      {riposte({"judge", folder / "none"}), "No such file"},
      {riposte({"check", folder / "none"}), "No such file"},
      {riposte({"check", folder / ""}), "Is a directory"},
      {riposte({"serve", "--port", "70000"}), "--port"},
      {riposte({"serve", "--idle-timeout", "5"}), "with a unit"},
      {riposte({"srve"}), "srve"},
      {riposte({"check", ""}), "cannot be read"},
      {riposte({"test", folder / ""}), "holds no scenario"},
      {riposte_sim({"--clients", "0"}), "--clients"},
      {riposte_sim({"--connect", "127.0.0.1:port"}), "HOST:PORT"},
      {riposte_sim({"--json", folder / "none/report.json"}), "cannot write"}};
  for (const auto& [command, cause] : cases) {
    Process run(command);
    EXPECT_EQ(run.wait(), 2) << cause;
    EXPECT_THAT(run.err(), HasSubstr(cause));
  }
}

TEST(TestCommand, ShowsAFailureBesideItsTimelineAndExitsWithOne) {
  Folder folder;
  folder.write("game.toml", contents_of(source_file("tests/data/duel.toml")));
  const std::string scenario = R"(entity.ann = { archetype = "knight", at = [0, 0] }
entity.bob = { archetype = "dummy", at = [0, 3] }
commands = [{ who = "ann", cast = "cleave" }]
expect = [{ entity = "bob", time = "1s", health = )";
  const std::string bad = folder.write("scenarios/bad.toml", scenario + "70 }]");
  const std::string good = folder.write("scenarios/good.toml", scenario + "75 }]");
  Process run(riposte({"test", folder / ""}));
  EXPECT_EQ(run.wait(), 1);
  EXPECT_THAT(lines_of(run.out()),
              ElementsAre("FAIL " + bad, "  " + bad + ":4", "    expected  at 1s, bob: health = 70",
                          "    actual    at 1s, bob: health = 75", "  timeline",
                          "        0s  ann casts cleave",
                          "      0.2s  ann hits bob with cleave: 25 damage, health 75",
                          "ok   " + good, "1 passed, 1 failed"));
}

TEST(SimCommand, PlaysManyRoomsAndReports) {
  const Server server;
  Process sim(riposte_sim({"--connect", server.address(), "--clients", "12", "--rooms", "3",
                           "--duration", "1h", "--json", "-"}));
  // However slow the machine, it plays until there are hits.
  ASSERT_TRUE(eventually([&] {
    return std::ranges::any_of(lines_of(sim.err()), [](const std::string& line) {
      return line.find(" 12/12 clients") != std::string::npos &&
             line.find(" 0 hits/s") == std::string::npos;
    });
  }));
  sim.signal(SIGINT);
  EXPECT_EQ(sim.wait(), 0) << sim.err();
  const json report = json::parse(sim.out());
  EXPECT_EQ(report["connected"], 12);
  EXPECT_EQ(report["errors"], 0);
  EXPECT_GT(report["hits"], 0);
  EXPECT_GT(report["bytes_per_client_s"], 0);
  EXPECT_GE(report["cast_latency_ms"]["p99"], report["cast_latency_ms"]["p50"]);
  EXPECT_TRUE(server.logs("room_opened room=room-3"));
}

TEST(SimCommand, FailsWhenItsServerGoesAway) {
  const Server server;
  Process sim(riposte_sim({"--connect", server.address(), "--clients", "1", "--duration", "1h"}));
  ASSERT_TRUE(server.logs("joined"));
  server.signal(SIGTERM);
  EXPECT_EQ(sim.wait(), 1);
  EXPECT_THAT(sim.out(), HasSubstr("1 shutdown: the server is stopping"));
}

TEST(PythonExample, LandsAHitWithStockProtobuf) {
  const Server server;
  const auto python = [&] {
    return Words{"env",
                 "PYTHONPATH=" + built_file("python"),
                 "/usr/bin/python3",
                 "-B",
                 source_file("examples/python_client/first_hit.py"),
                 server.address()};
  };
  Process first(python());
  Process second(python());
  ASSERT_TRUE(eventually([&] { return !first.running() || !second.running(); }));
  Process& winner = first.running() ? second : first;
  EXPECT_EQ(winner.wait(), 0) << winner.err();
  EXPECT_THAT(winner.out(), AllOf(StartsWith("Hit entity"), HasSubstr(" damage.")));
}

}  // namespace
}  // namespace riposte::test
