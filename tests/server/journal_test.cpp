#include <fstream>

#include "support/lagged_match.hpp"
#include "support/process.hpp"
#include "support/test_journal.hpp"

namespace riposte::test {
namespace {

namespace fs = std::filesystem;
using journal::Fault;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* arena_file = "examples/arena/game.toml";

auto is_fault(Fault::Kind kind, const std::string& text = "") {
  return AllOf(Field(&Fault::kind, kind), Field(&Fault::text, HasSubstr(text)));
}

/// Plays six bots for that long. Each second ends in a checkpoint.
void record(TestJournal& test_journal, Duration time) {
  Recording recording = test_journal.recording();
  recording.checkpoint_interval = 1s;
  LaggedMatch match(test_journal.game, 6, {50ms}, 0, recording);
  for (; time > 0s; time -= 1s) {
    recording.recorder->hurry();
    ASSERT_TRUE(eventually([&] { return !recording.recorder->holds_checkpoint(); }));
    match.play(1s);
  }
  match.close();
  test_journal.finish();
}

void overwrite(const fs::path& file, const std::string& bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
}

TEST(Journal, LosesOnlyTheTailWhereverItIsTorn) {
  TestJournal test_journal(arena_file);
  record(test_journal, 3s);
  const fs::path file = journal::segments_in(test_journal.room()).at(0);
  const std::string whole = contents_of(file);
  Tick last;
  for (std::size_t size = 0; size <= whole.size(); size += size + 97 < whole.size() ? 97 : 1) {
    overwrite(file, whole.substr(0, size));
    const Replayed found = replay_of(test_journal.room());
    ASSERT_THAT(found.differences, IsEmpty());
    ASSERT_THAT(found.faults, ::testing::Each(is_fault(Fault::Kind::torn))) << size;
    ASSERT_GE(found.last, std::exchange(last, found.last));
  }
  EXPECT_EQ(last, Tick{90});

  overwrite(file, whole + std::string(4096, '\0'));
  EXPECT_THAT(replay_of(test_journal.room()).faults, ElementsAre(is_fault(Fault::Kind::torn)));
}

TEST(Journal, ReportsDamageWithItsPlaceAndReadsOnPastIt) {
  TestJournal test_journal(arena_file);
  record(test_journal, 4s);
  const fs::path file = journal::segments_in(test_journal.room()).at(0);
  const std::string whole = contents_of(file);
  for (std::size_t at = 0; at < whole.size() / 2; at += 131) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(~bytes[at]);
    overwrite(file, bytes);
    const Replayed found = replay_of(test_journal.room());
    const std::size_t block = whole.rfind(journal::label_start, at);
    ASSERT_THAT(found.faults.at(0),
                is_fault(Fault::Kind::damaged, file.string() + ", byte " + std::to_string(block)));
    ASSERT_THAT(found.differences, IsEmpty());
    ASSERT_EQ(found.last, Tick{120});
  }
}

TEST(Journal, NamesTheTicksOfASegmentThatIsMissing) {
  TestJournal test_journal(arena_file, {.segment_size = 1});
  record(test_journal, 4s);
  const std::vector<fs::path> segments = journal::segments_in(test_journal.room());
  const Tick from = journal::read_first_mark(segments.at(1))->tick;
  const Tick to = journal::read_first_mark(segments.at(2))->tick;
  fs::remove(segments[1]);
  const Replayed found = replay_of(test_journal.room());
  EXPECT_THAT(found.faults,
              ElementsAre(is_fault(Fault::Kind::missing, "ticks " + std::to_string(from.count + 1) +
                                                             " to " + std::to_string(to.count))));
  EXPECT_EQ(found.ticks, 120 - (to - from).count);
}

TEST(Journal, KeepsUnderItsCapAndWhatIsLeftStillReplays) {
  TestJournal test_journal(arena_file, {.max_size = 30'000, .segment_size = 5000});
  record(test_journal, 30s);
  std::uintmax_t size = 0;
  for (const fs::path& file : journal::segments_in(test_journal.room()))
    size += fs::file_size(file);
  EXPECT_LE(size, 30'000);
  EXPECT_GT(size, 15'000);
  const Replayed found = replay_of(test_journal.room());
  EXPECT_THAT(found.faults, IsEmpty());
  EXPECT_THAT(found.differences, IsEmpty());
  EXPECT_EQ(found.last, Tick{900});
  EXPECT_GT(found.ticks, 60);
}

TEST(Journal, RecordsAGapWhileTheDiskTakesNothingAndTheRoomPlaysOn) {
  TestJournal test_journal(arena_file, {.max_backlog = 5000});
  overwrite(test_journal.room(), "in the way of the room's folder");
  const Recording recording = test_journal.recording();
  LaggedMatch match(test_journal.game, 6, {50ms}, 0, recording);
  match.play(10s);
  EXPECT_LT(recording.recorder->backlog(), 6000);
  fs::remove(test_journal.room());
  ASSERT_TRUE(eventually([&] { return recording.recorder->backlog() == 0; }));
  match.play(200ms);
  match.close();
  test_journal.finish();

  EXPECT_GT(match.report.hits, 0);
  const Replayed found = replay_of(test_journal.room());
  EXPECT_THAT(found.faults, ElementsAre(is_fault(Fault::Kind::gap, "to 301 were not recorded")));
  EXPECT_THAT(found.differences, IsEmpty());
  std::uint64_t sequence = 0;
  int gaps = 0;
  for (const journal::Entry& entry : found.entries) {
    ASSERT_EQ(entry.results.first, std::exchange(sequence, entry.results.end().sequence) + 1);
    for (const auto& note : entry.results.notes)
      gaps += std::holds_alternative<journal::Gap>(note) ? 1 : 0;
  }
  EXPECT_EQ(gaps, 1);
}

TEST(Replay, NamesTheFirstTickThatDiffers) {
  TestJournal test_journal(arena_file);
  record(test_journal, 5s);
  const auto first_difference = [&](const std::function<void(journal::Entry&)>& alter) {
    journal::Reader reader(test_journal.room());
    journal::Replay replay;
    while (auto item = reader.next()) {
      auto* entry = std::get_if<journal::Entry>(&*item);
      if (entry != nullptr && entry->results.tick == Tick{77}) alter(*entry);
      if (const auto found = replay.take(*item))
        return std::to_string(found->tick.count) + ": " + found->what;
    }
    return std::string("none");
  };
  EXPECT_EQ(first_difference([](auto&) {}), "none");
  EXPECT_EQ(first_difference([](auto& entry) { entry.results.events.emplace_back(Hit{}); }),
            "77: the events differ");
  EXPECT_THAT(
      first_difference([](auto& entry) {
        entry.inputs->commands.emplace_back(SetAttribute{EntityId{1}, AttributeId::detection, 3});
      }),
      HasSubstr("77: the state's hash"));
}

TEST(Replay, NeedsNoFileOfTheGame) {
  std::vector<SourceFile> files;
  std::shared_ptr<const Game> game;
  {
    Folder folder;
    folder.write("shared.toml", "archetype.a = { health = 5, body.shape = 'point' }");
    folder.write("part.toml", "include = ['shared.toml']\n[[wall]]\npoints = [[9, 9]]");
    game = load_game(folder.write("game.toml", "include = ['part.toml', 'shared.toml']"),
                     {.files = &files})
               .value();
  }
  const auto restored = restore_game(files).value();
  EXPECT_EQ(restored->name, "game");
  EXPECT_EQ(restored->archetypes.at(0).health, 5_hp);
  EXPECT_EQ(restored->walls.size(), 1);
}

TEST(Journal, IsOneServersAtATime) {
  const TestJournal test_journal(arena_file);
  EXPECT_EQ(journal::Journal::open({test_journal.folder()}).error(),
            "another server is writing to it");
}

}  // namespace
}  // namespace riposte::test
