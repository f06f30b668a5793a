#include "tools/review/findings.hpp"

#include <fmt/format.h>

#include "tools/review/ruling_sheet.hpp"
#include "tools/review/violation_sheet.hpp"

namespace riposte::review {
namespace {

std::optional<journal::Results> results_with(std::uint64_t sequence,
                                             const journal::fs::path& room) {
  journal::Reader reader(room);
  reader.seek_result(sequence - 1);
  while (auto item = reader.next()) {
    auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || entry->results.end().sequence < sequence) continue;
    if (entry->results.first > sequence) break;
    return std::move(entry->results);
  }
  return std::nullopt;
}

/// That result, or the one before it that it follows from.
std::optional<Recorded> subject_for(std::uint64_t sequence, const journal::Results& results,
                                    const journal::fs::path& room) {
  std::vector<Recorded> so_far;
  results.for_each([&](std::uint64_t number, const auto& result) {
    if constexpr (std::is_same_v<decltype(result), const Event&>) {
      if (number <= sequence) so_far.push_back({room, number, results.tick, results.time, result});
    }
  });
  if (so_far.empty()) return std::nullopt;
  const Event& asked = so_far.back().event;
  const auto* died = std::get_if<Died>(&asked);
  const auto is_cause = [&](const Recorded& earlier) {
    if (std::holds_alternative<Flagged>(asked))
      return std::holds_alternative<Violation>(earlier.event);
    const auto* hit = std::get_if<Hit>(&earlier.event);
    return died == nullptr ||
           (hit != nullptr && hit->victim == died->entity && hit->outcome != Outcome::already_dead);
  };
  for (std::size_t place = so_far.size(); place-- > 0;) {
    if (is_cause(so_far[place])) return so_far[place];
  }
  return std::nullopt;
}

}  // namespace

tl::expected<Findings, std::string> findings_for(const journal::fs::path& room,
                                                 std::uint64_t sequence, const OnItem& on_item) {
  const auto as_findings = [](auto found) { return Findings(std::move(found)); };
  if (const auto results = sequence > 0 ? results_with(sequence, room) : std::nullopt) {
    const std::uint64_t place = sequence - results->first;
    if (place < results->notes.size() &&
        std::holds_alternative<journal::Judged>(results->notes[place]))
      return sheet_of_ruling(room, sequence, results->tick, on_item).map(as_findings);
    const std::optional<Recorded> subject = subject_for(sequence, *results, room);
    if (subject && std::holds_alternative<Violation>(subject->event))
      return scene_of(*subject, on_item).map(sheet_of).map(as_findings);
    if (subject && journal::cast_of(subject->event) != nullptr)
      return explain_cast(*subject, on_item).map(as_findings);
  }
  return tl::unexpected(fmt::format(
      "result {} is not there, or is not about a cast, a violation or a ruling", sequence));
}

std::string text_of(const Sheet& sheet) {
  std::string text =
      fmt::format("{}\nResult {} of {}, tick {}, {}\n\n", sheet.headline, sheet.sequence,
                  title_of(sheet.room), sheet.tick.count, journal::format_time(sheet.time));
  for (const auto& [heading, words] : sheet.facts) text += fmt::format("{}: {}\n", heading, words);
  return text + (sheet.verified ? "\nRunning these ticks again gives what was recorded.\n"
                                : "\nRunning these ticks again does not give what was recorded, or "
                                  "cannot be done. The positions may be wrong.\n");
}

}  // namespace riposte::review
