#include "tools/review/replay.hpp"

#include <cerrno>
#include <iostream>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "results/message_json.hpp"
#include "results/result.hpp"
#include "script/program.hpp"
#include "text/text.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

using journal::Difference;

std::string words_for(const Difference& difference, const journal::Replay& replay) {
  std::string text = fmt::format("differs on tick {}: {}", difference.tick.count, difference.what);
  if (!difference.recorded && !difference.replayed) return text;
  const Wording say(*replay.game(), [&](EntityId id) { return label_of(id, replay.room()); });
  const auto side = [&](const std::optional<Event>& event) {
    return event ? say.in_full(*event) : "nothing more";
  };
  return fmt::format("{}\n  recorded: {}\n  replayed: {}", text, side(difference.recorded),
                     side(difference.replayed));
}

/// Where results are exported to. It keeps the cause of its first failure.
struct EventFile {
  std::ostream& out;
  int error = out ? 0 : errno;

  void write(std::string_view lines, bool flush = false) {
    if (error != 0) return;
    out << lines;
    if (flush) out.flush();
    if (!out) error = errno;
  }
};

class Run {
 public:
  Run(const journal::fs::path& room, bool verify, EventFile* events, FaultReporter& reporter)
      : room_(room), verify_(verify), events_(events), trouble_(reporter), replay_(verify) {}

  /// Gives its summary.
  std::string read() {
    journal::Reader reader(room_);
    while (const auto item = reader.next()) {
      trouble_.note(*item);
      if (const auto* fault = std::get_if<journal::Fault>(&*item)) whole_ &= fault->expected();
      if (const auto difference = replay_.take(*item); difference && verdict_.empty())
        verdict_ = words_for(*difference, replay_);
      if (const auto* header = std::get_if<journal::Header>(&*item)) note_rules(*header);
      if (const auto* entry = std::get_if<journal::Entry>(&*item)) take(*entry);
    }
    if (!first_) return title_of(room_) + ": no tick can be read";
    return fmt::format("{}: ticks {} to {}, {} results: {}", title_of(room_), first_->count,
                       reader.mark().tick.count, results_, conclusion());
  }

  [[nodiscard]] bool differs() const { return !verdict_.empty(); }

 private:
  void note_rules(const journal::Header& header) {
    if (verify_ && !header.language.empty() && header.language != script::language() &&
        !std::exchange(other_language_, true)) {
      trouble_.note(fmt::format("{} ran its scripts under {}. This build has {}, which may count "
                                "their steps otherwise.",
                                title_of(room_), printable(header.language), script::language()),
                    exit_status::done);
    }
    if (!verify_ || journal::knows_rules(header.rules_version) || std::exchange(other_rules_, true))
      return;
    trouble_.note(fmt::format("{} was recorded by riposte {} under rules version {}. This release "
                              "has version {}, so a tick that differs may be a corrected rule.",
                              title_of(room_), printable(header.release), header.rules_version,
                              rules_version),
                  exit_status::done);
  }

  void take(const journal::Entry& entry) {
    first_ = first_.value_or(entry.results.tick);
    results_ += entry.results.end().sequence + 1 - entry.results.first;
    if (events_ == nullptr || !replay_.game()) return;
    std::string lines;
    const NumberedResults results(entry.results,
                                  {replay_.header()->room, room_.filename(), replay_.game()});
    v1::Result result;
    for (std::uint64_t sequence = results.first(); sequence < results.end(); ++sequence) {
      results.write(sequence, result);
      append_json(lines, result);
      lines += '\n';
    }
    events_->write(lines);
  }

  [[nodiscard]] std::string conclusion() const {
    if (differs()) return verdict_;
    if (!verify_) return whole_ ? "checksums hold" : "damaged";
    std::string text =
        fmt::format("{}{} ticks verified", whole_ ? "" : "damaged; ", replay_.ticks());
    if (replay_.unhashed_ticks() > 0) {
      text +=
          fmt::format(" ({} of format 1: by their events and checkpoints, without state hashes)",
                      replay_.unhashed_ticks());
    }
    return text;
  }

  const journal::fs::path& room_;
  bool verify_;
  EventFile* events_;
  FaultReporter& trouble_;
  journal::Replay replay_;
  std::optional<Tick> first_;
  std::uint64_t results_ = 0;
  bool whole_ = true;
  bool other_rules_ = false;
  bool other_language_ = false;
  std::string verdict_;
};

}  // namespace

int run_replay(const Selection& selection, bool verify, const std::string& events) {
  FaultReporter reporter;
  const auto rooms = find_rooms(selection);
  if (!rooms) {
    reporter.note(rooms.error(), exit_status::unusable_input);
    return reporter.status();
  }
  const bool to_file = !events.empty() && events != "-";
  std::ofstream file;
  if (to_file) file.open(events);
  EventFile out{to_file ? file : std::cout};
  bool differs = false;
  for (const journal::fs::path& room : *rooms) {
    if (out.error != 0) break;
    Run run(room, verify, events.empty() ? nullptr : &out, reporter);
    fmt::print(events == "-" ? stderr : stdout, "{}\n", run.read());
    differs |= run.differs();
  }
  if (!events.empty()) out.write("", true);
  if (out.error != 0) {
    reporter.note(fmt::format("cannot write {}: {}", in_quotes(events), system_message(out.error)),
                  exit_status::unusable_input);
  }
  return std::max(reporter.status(), differs ? exit_status::check_failed : exit_status::done);
}

}  // namespace riposte::review
