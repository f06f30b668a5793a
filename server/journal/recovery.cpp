#include "journal/recovery.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "journal/file.hpp"

namespace riposte::journal {

Remains recover(const fs::path& room, const Header& header) {
  Remains remains{Replay(!header.referee)};
  bool has_checkpoint = false;
  const auto report = [&](const std::string& problem) {
    if (remains.problem.empty()) remains.problem = problem;
  };
  Reader reader(room);
  reader.seek_checkpoint(Tick{INT64_MAX});
  while (const auto item = reader.next()) {
    if (const auto* fault = std::get_if<Fault>(&*item); fault != nullptr && !fault->expected())
      report(fault->text);
    has_checkpoint |= std::holds_alternative<RoomCheckpoint>(*item);
    if (const auto difference = remains.replay.take(*item))
      report(fmt::format("tick {}: {}", difference->tick.count, difference->what));
    if (const auto* entry = std::get_if<Entry>(&*item);
        entry != nullptr && !entry->results.notes.empty())
      remains.closed = std::holds_alternative<Closed>(entry->results.notes.back());
  }
  remains.mark = reader.mark();
  remains.last_result = std::max(remains.mark.sequence, reader.acknowledged());
  if (header.referee && !referee::Referee::create(*header.referee)) report("its header is damaged");
  if (!(header.referee ? has_checkpoint : remains.replay.world().has_value()))
    report("it has no whole checkpoint");
  // Its next segment starts with a checkpoint, and states today's version.
  if (auto& world = remains.replay.world()) world->set_rules_version(rules_version);

  // What a killed server wrote may so far have reached only the kernel.
  for (const fs::path& segment : segments_in(room)) {
    if (const int error = sync_path(segment))
      report(printable(segment.string()) + ": " + system_message(error));
  }
  return remains;
}

}  // namespace riposte::journal
