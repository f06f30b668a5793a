// A real journal in a scratch folder, for one room at a test room.
#pragma once

#include "game_file/game_file.hpp"
#include "journal/journal.hpp"
#include "journal/replay.hpp"
#include "results/room_log.hpp"
#include "support/files.hpp"

namespace riposte::test {

/// What running a room's journal again finds.
struct Replayed {
  std::int64_t ticks = 0;
  Tick last;
  std::vector<std::string> differences;
  std::vector<journal::Fault> faults;
  std::vector<journal::Entry> entries;
};

Replayed replay_of(const std::filesystem::path& room);

class TestJournal {
 public:
  /// `game_file` is one of the project's own.
  explicit TestJournal(std::string_view game_file, journal::Options options = {});

  Recording recording();
  /// Waits until all that the closed room sent is written.
  void finish() { journal_.reset(); }
  /// Finishes and replays. 0 unless every tick is there, and is as it was recorded.
  std::int64_t verified_ticks();

  [[nodiscard]] std::string folder() const { return folder_ / "journal"; }
  [[nodiscard]] std::filesystem::path room() const { return folder_ / "journal/room"; }

  std::shared_ptr<const Game> game;
  journal::Header header{rules_version, "test", "table"};

 private:
  Folder folder_;
  std::unique_ptr<journal::Journal> journal_;
};

}  // namespace riposte::test
