#include "support/journaled_table.hpp"

#include "journal/recovery.hpp"

namespace riposte::test {

JournaledTable::JournaledTable(std::vector<SourceFile> files, std::uint64_t seed,
                               const Limits& limits)
    : header{rules_version, "test", "table", {}, std::move(files)},
      game(restore_game(header.game).value()),
      limits_(limits) {
  start(World::create(game, {seed}).value(), {});
}

void JournaledTable::start(World world,
                           std::optional<std::pair<journal::Mark, journal::Register>> recovered) {
  journal_ = journal::Journal::open({folder_ / ""}).value();
  recorder_ = journal_->record("room", header);
  // Its wall clock is behind the table's clock for tokens.
  table_ = std::make_unique<Table>(
      std::move(world), limits_,
      Recording{recorder_, 500ms, 500s, nullptr, false, std::move(recovered)});
}

void JournaledTable::recover() {
  journal_.reset();
  journal::Remains remains = journal::recover(folder_ / "room", header);
  if (!remains.problem.empty()) throw std::runtime_error(remains.problem);
  start(std::move(remains.replay.world().value()), {{remains.mark, remains.replay.room()}});
}

void JournaledTable::stop_and_recover() {
  table_->room().suspend(table_->now());
  recover();
}

void JournaledTable::crash_and_recover() {
  recorder_->finish(journal::Ending::suspended);
  recover();
}

Replayed JournaledTable::close() {
  table_->close();
  journal_.reset();
  return replay_of(folder_ / "room");
}

}  // namespace riposte::test
