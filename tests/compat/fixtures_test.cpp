// What each release's fixtures hold. The Python tests beside this run the programs on them.
#include <set>

#include "support/arena.hpp"
#include "support/test_journal.hpp"

namespace riposte::test {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

std::vector<std::filesystem::path> rooms_of(const std::string& release) {
  return journal::rooms_in(source_file("tests/data/" + release + "/journal"));
}

struct KindsFound {
  void add(const journal::Entry& entry, const Game& game) {
    for (const journal::Note& note : entry.results.notes) notes.insert(note.index());
    for (const Event& event : entry.results.events) {
      events.insert(event.index());
      // A summoning reports no hit.
      if (const auto* started = std::get_if<CastStarted>(&event)) {
        for (const Strike& strike : game[started->cast.skill].strikes) {
          if (std::holds_alternative<Summon>(strike.delivery))
            deliveries.insert(strike.delivery.index());
        }
      }
      const auto* hit = std::get_if<Hit>(&event);
      if (hit != nullptr && hit->cast.skill != no_skill)
        deliveries.insert(game[hit->cast.skill].strikes.front().delivery.index());
    }
    if (!entry.inputs) return;
    for (const Command& command : entry.inputs->commands) commands.insert(command.index());
    for (const referee::Call& call : entry.inputs->calls) calls.insert(call.index());
  }

  std::set<std::size_t> notes, events, deliveries, commands, calls;
};

KindsFound kinds_in(const std::string& release) {
  KindsFound found;
  for (const std::filesystem::path& room : rooms_of(release)) {
    const auto game = restore_game(journal::read_header(room).value().game).value();
    for (const journal::Entry& entry : replay_of(room).entries) found.add(entry, *game);
  }
  return found;
}

TEST(Release2, FixturesHoldEveryKindThatItCouldStore) {
  const KindsFound found = kinds_in("release-2");
  EXPECT_THAT(found.commands, SizeIs(42));
  EXPECT_THAT(found.events, SizeIs(20));
  EXPECT_THAT(found.notes, SizeIs(19));
  EXPECT_THAT(found.deliveries, SizeIs(7));
  EXPECT_THAT(found.calls, SizeIs(5));
}

TEST(Release1, FixturesHoldEveryKindThatItCouldStore) {
  const KindsFound found = kinds_in("release-1");
  EXPECT_THAT(found.commands, SizeIs(32));
  EXPECT_THAT(found.events, SizeIs(15));
  EXPECT_THAT(found.notes, SizeIs(13));
  EXPECT_THAT(found.deliveries, SizeIs(6));
  EXPECT_THAT(found.calls, SizeIs(5));
}

/// What differs if its segments claim that rules version.
std::vector<std::string> differences_under(std::uint32_t version,
                                           const std::filesystem::path& room) {
  std::vector<std::string> differences;
  journal::Reader reader(room);
  journal::Replay replay;
  while (auto item = reader.next()) {
    if (auto* header = std::get_if<journal::Header>(&*item)) header->rules_version = version;
    if (const auto difference = replay.take(*item)) differences.push_back(difference->what);
  }
  return differences;
}

TEST(Release1, FixturesVerifyOnlyUnderTheRulesThatRecordedThem) {
  int tried = 0;
  for (const std::filesystem::path& room : rooms_of("release-1")) {
    if (!journal::read_header(room).value().room.starts_with("everything")) continue;
    EXPECT_THAT(differences_under(1, room), IsEmpty());
    EXPECT_THAT(differences_under(rules_version, room), ::testing::Not(IsEmpty()));
    ++tried;
  }
  EXPECT_EQ(tried, 3);
}

}  // namespace
}  // namespace riposte::test
