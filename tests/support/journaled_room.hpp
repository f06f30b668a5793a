// A test room whose room has a real journal, from which it can be recovered again and again.
#pragma once

#include "support/test_journal.hpp"
#include "support/test_room.hpp"

namespace riposte::test {

class JournaledRoom {
 public:
  /// The files are a game's, as `load_game` notes them.
  JournaledRoom(std::vector<SourceFile> files, std::uint64_t seed, const Limits& limits);

  TestRoom* operator->() const { return harness_.get(); }
  TestRoom& operator*() const { return *harness_; }

  /// Either gives a new test room, with no connections. A crash comes just after the disk has taken
  /// the last tick. They throw if the room is damaged.
  void stop_and_recover();
  void crash_and_recover();
  /// Closes the room, and runs its journal again.
  Replayed close();

  const journal::Header header;
  const std::shared_ptr<const Game> game;

 private:
  void start(World world, std::optional<std::pair<journal::Mark, journal::RoomMetadata>> recovered);
  void recover();

  Limits limits_;
  Folder folder_;
  std::unique_ptr<journal::Journal> journal_;
  std::shared_ptr<journal::Recorder> recorder_;
  std::unique_ptr<TestRoom> harness_;
};

}  // namespace riposte::test
