#include "support/journaled_room.hpp"

#include "journal/recovery.hpp"

namespace riposte::test {

JournaledRoom::JournaledRoom(std::vector<SourceFile> files, std::uint64_t seed,
                             const Limits& limits)
    : header{rules_version, "test", "table", {}, std::move(files)},
      game(restore_game(header.game).value()),
      limits_(limits) {
  start(World::create(game, {seed}).value(), {});
}

void JournaledRoom::start(
    World world, std::optional<std::pair<journal::Mark, journal::RoomMetadata>> recovered) {
  journal_ = journal::Journal::open({folder_ / ""}).value();
  recorder_ = journal_->record("room", header);
  // Its wall clock is behind the test room's clock for tokens.
  harness_ = std::make_unique<TestRoom>(
      std::move(world), limits_,
      Recording{recorder_, 500ms, 500s, nullptr, false, std::move(recovered)});
}

void JournaledRoom::recover() {
  journal_.reset();
  journal::RecoveredRoom recovery = journal::recover(folder_ / "room", header);
  if (!recovery.problem.empty()) throw std::runtime_error(recovery.problem);
  start(std::move(recovery.replay.world().value()), {{recovery.mark, recovery.replay.room()}});
}

void JournaledRoom::stop_and_recover() {
  harness_->room().suspend(harness_->now());
  recover();
}

void JournaledRoom::crash_and_recover() {
  recorder_->finish(journal::Ending::suspended);
  recover();
}

Replayed JournaledRoom::close() {
  harness_->close();
  journal_.reset();
  return replay_of(folder_ / "room");
}

}  // namespace riposte::test
