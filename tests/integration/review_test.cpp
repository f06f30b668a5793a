#include <csignal>
#include <fstream>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/test_journal.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;

/// Its standard output. It must exit with that status.
std::string output_of(const Words& arguments, int status = 0) {
  Process process(riposte(arguments));
  EXPECT_EQ(process.wait(), status) << process.err();
  return status == 2 ? process.err() : process.out();
}

/// Ann hits Bob once.
void record_duel(TestJournal& test_journal, const std::string& ann, const std::string& bob) {
  TestRoom harness(test_journal.game, {}, test_journal.recording());
  Player& caster = harness.join({.name = ann, .archetype = "knight"});
  harness.join({.name = bob, .archetype = "knight"});
  caster.cast("cleave");
  harness.step(10);
  harness.close();
  test_journal.finish();
}

// Every release must open this journal. tests/compat has the other fixtures of release 1.
TEST(Review, OpensAJournalOfFormatOne) {
  const std::string folder = source_file("tests/data/journal-1/rooms");
  const auto expected = [](const std::string& name) {
    return lines_of(contents_of(source_file("tests/data/journal-1/" + name)));
  };
  const auto results = lines_of(output_of({"replay", folder, "--events", "-"}));
  ASSERT_EQ(results.size(), expected("results.jsonl").size());
  for (std::size_t i = 0; const std::string& line : expected("results.jsonl")) {
    // Later releases may add keys.
    for (const json& change : json::diff(json::parse(line), json::parse(results[i++])))
      EXPECT_EQ(change["op"], "add") << line;
  }
  EXPECT_THAT(json::parse(output_of({"audit", folder, "--json"}))["players"][0]["player"],
              ::testing::Eq("cheater-1"));

  EXPECT_THAT(output_of({"replay", folder, "--verify"}), HasSubstr("ticks verified"));
  EXPECT_THAT(output_of({"explain", folder}), HasSubstr("the recorded events exactly"));
}

TEST(Review, KeepsPlayersNamesAsText) {
  TestJournal test_journal("tests/data/duel.toml");
  const std::string name = "</text><script>&\"\x1b[2J\n騎士\xEF\xBF\xBF";
  record_duel(test_journal, name, "bob");
  const Folder folder;
  const std::string words =
      output_of({"explain", test_journal.folder(), "--caster", name, "--svg", folder / "a.svg"});
  for (const std::string& text : {words, output_of({"audit", test_journal.folder()})})
    EXPECT_THAT(text, AllOf(HasSubstr(R"(\x1b[2J\x0a騎士)"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(
      json::parse(output_of({"audit", test_journal.folder(), "--json"}))["players"][0]["player"],
      name);
  EXPECT_EQ(json::parse(lines_of(output_of({"replay", test_journal.folder(), "--events", "-"}))
                            .at(0))["joined"]["party"]["player"],
            name);

  Process parser({"/usr/bin/python3", "-c",
                  "import sys, xml.etree.ElementTree as x\n"
                  "print({e.tag.split('}')[1] for e in x.parse(sys.argv[1]).iter()} - {'path', "
                  "'rect', 'svg'} == {'text', 'title'})",
                  folder / "a.svg"});
  EXPECT_EQ(parser.wait(), 0) << parser.err();
  EXPECT_EQ(parser.out(), "True\n");
}

TEST(Review, SaysPlainlyWhenTheRulesDiffer) {
  TestJournal test_journal("tests/data/duel.toml");
  test_journal.header.rules_version = 0;
  std::string& text = test_journal.header.game[0].text;
  text.replace(text.find("damage = 25"), 11, "damage = 24");
  record_duel(test_journal, "ann", "bob");
  Process replay(riposte({"replay", test_journal.folder(), "--verify"}));
  EXPECT_EQ(replay.wait(), 1);
  EXPECT_THAT(replay.err(), HasSubstr("under rules version 0"));
  EXPECT_THAT(replay.out(), AllOf(HasSubstr("differs on tick 9"),
                                  HasSubstr("recorded: ann hits bob with cleave: 25 damage"),
                                  HasSubstr("replayed: ann hits bob with cleave: 24 damage")));
  EXPECT_THAT(output_of({"explain", test_journal.folder(), "--victim", "bob"}, 1),
              AllOf(HasSubstr("25 damage"), HasSubstr("a sector of 5 m by 60°"),
                    HasSubstr("recorded under rules version 0")));
}

TEST(Review, NamesWhatIsWrongWithAQuestion) {
  TestJournal test_journal("tests/data/duel.toml");
  record_duel(test_journal, "ann", "robert");
  const std::string folder = test_journal.folder();
  EXPECT_THAT(output_of({"replay", folder + "/nowhere"}, 2), HasSubstr("No such file"));
  EXPECT_THAT(output_of({"audit", source_file("docs")}, 2), HasSubstr("holds no room"));
  EXPECT_THAT(output_of({"audit", folder, "--room", "tabel"}, 2),
              HasSubstr("did you mean \"table\""));
  EXPECT_THAT(output_of({"explain", folder, "--victim", "robret"}, 2), HasSubstr("\"robert\""));
  EXPECT_THAT(output_of({"explain", folder, "--result", "1"}, 2), HasSubstr("not about a cast"));
  EXPECT_THAT(output_of({"replay", folder, "--events", "/dev/full"}, 2), HasSubstr("No space"));
}

TEST(Review, ReplaysWhatTheRealServerRecorded) {
  const Folder folder;
  {
    const Server server({source_file("examples/proving_ground/game.toml"), "--journal",
                         folder / "j", "--checkpoint-interval", "300ms"});
    Process bots(riposte_sim(
        {"--connect", server.address(), "--clients", "6", "--rooms", "2", "--duration", "2s"}));
    bots.wait();
  }
  const std::vector<std::string> rooms = lines_of(output_of({"replay", folder / "j", "--verify"}));
  EXPECT_THAT(rooms, AllOf(::testing::SizeIs(2), ::testing::Each(HasSubstr("ticks verified"))));
}

TEST(FullDisk, ShowsInTheLogAndTheServerPlaysOn) {
  const Folder folder;
  // No file can pass 8 KiB.
  Server server({"--journal", folder / "j", "--journal-backlog", "2kB", "--log-level", "info"},
                "ulimit -f 16");
  server.expect_status(1);
  const Process bots(
      riposte_sim({"--connect", server.address(), "--clients", "8", "--duration", "1h"}));
  EXPECT_TRUE(server.logs("File too large"));
  EXPECT_TRUE(server.logs("journal_gap"));
  EXPECT_THAT(server.err(), AllOf(HasSubstr("journal_failed"), Not(HasSubstr("dropped"))));
  EXPECT_THAT(output_of({"replay", folder / "j", "--verify"}), HasSubstr("ticks verified"));
}

}  // namespace
}  // namespace riposte::test
