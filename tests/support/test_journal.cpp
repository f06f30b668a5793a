#include "support/test_journal.hpp"

namespace riposte::test {

Replayed replay_of(const std::filesystem::path& room) {
  Replayed found;
  journal::Reader reader(room);
  journal::Replay replay;
  while (const auto item = reader.next()) {
    if (const auto difference = replay.take(*item))
      found.differences.push_back(std::to_string(difference->tick.count) + ": " + difference->what);
    if (const auto* fault = std::get_if<journal::Fault>(&*item)) found.faults.push_back(*fault);
    if (const auto* entry = std::get_if<journal::Entry>(&*item)) found.entries.push_back(*entry);
  }
  found.ticks = replay.ticks();
  found.last = reader.mark().tick;
  return found;
}

TestJournal::TestJournal(std::string_view game_file, journal::Options options) {
  game = load_game(source_file(game_file), {.files = &header.game}).value();
  options.folder = folder();
  journal_ = journal::Journal::open(options).value();
}

std::int64_t TestJournal::verified_ticks() {
  finish();
  const Replayed found = replay_of(room());
  return found.faults.empty() && found.differences.empty() ? found.ticks : 0;
}

Recording TestJournal::recording() {
  return {journal_->record("room", header), journal_->options().checkpoint_interval};
}

}  // namespace riposte::test
