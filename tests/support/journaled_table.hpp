// A table whose room has a real journal, from which it can be recovered again and again.
#pragma once

#include "support/table.hpp"
#include "support/taping.hpp"

namespace riposte::test {

class JournaledTable {
 public:
  /// The files are a game's, as `load_game` notes them.
  JournaledTable(std::vector<SourceFile> files, std::uint64_t seed, const Limits& limits);

  Table* operator->() const { return table_.get(); }
  Table& operator*() const { return *table_; }

  /// Either gives a new table, with no connections. A crash comes just after the disk has taken the
  /// last tick. They throw if the room is damaged.
  void stop_and_recover();
  void crash_and_recover();
  /// Closes the room, and runs its journal again.
  Replayed close();

  const journal::Header header;
  const std::shared_ptr<const Game> game;

 private:
  void start(World world, std::optional<std::pair<journal::Mark, journal::Register>> recovered);
  void recover();

  Limits limits_;
  Folder folder_;
  std::unique_ptr<journal::Journal> journal_;
  std::shared_ptr<journal::Recorder> recorder_;
  std::unique_ptr<Table> table_;
};

}  // namespace riposte::test
