#include "journal/recovery.hpp"

#include <fmt/format.h>

#include "journal/file.hpp"
#include "text/text.hpp"

namespace riposte::journal {

RecoveredRoom recover(const fs::path& room, const Header& header) {
  RecoveredRoom recovery{Replay(!header.referee)};
  bool has_checkpoint = false;
  const auto report = [&](const std::string& problem) {
    if (recovery.problem.empty()) recovery.problem = problem;
  };
  Reader reader(room);
  reader.seek_checkpoint(Tick{INT64_MAX});
  while (const auto item = reader.next()) {
    if (const auto* fault = std::get_if<Fault>(&*item); fault != nullptr && !fault->expected())
      report(fault->text);
    has_checkpoint |= std::holds_alternative<RoomCheckpoint>(*item);
    if (const auto difference = recovery.replay.take(*item))
      report(fmt::format("tick {}: {}", difference->tick.count, difference->what));
    if (const auto* entry = std::get_if<Entry>(&*item);
        entry != nullptr && !entry->results.notes.empty()) {
      // One that has failed is only here if an operator wants it back.
      const auto* closed = std::get_if<Closed>(&entry->results.notes.back());
      recovery.closed = closed != nullptr && !closed->failed;
    }
  }
  recovery.mark = reader.mark();
  recovery.last_result = reader.last_result();
  if (header.referee && !referee::Referee::create(*header.referee)) report("its header is damaged");
  if (!(header.referee ? has_checkpoint : recovery.replay.world().has_value()))
    report("it has no whole checkpoint");
  // Its next segment starts with a checkpoint, and states today's version.
  if (auto& world = recovery.replay.world()) world->set_rules_version(rules_version);

  // What a killed server wrote may so far have reached only the kernel.
  for (const fs::path& segment : segments_in(room)) {
    if (const int error = sync_path(segment))
      report(printable(segment.string()) + ": " + system_message(error));
  }
  return recovery;
}

}  // namespace riposte::journal
