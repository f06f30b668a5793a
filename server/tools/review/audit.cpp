#include "tools/review/audit.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "config/json.hpp"
#include "text/text.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/review/players.hpp"

namespace riposte::review {
namespace {

void print_table(const std::vector<PlayerRecord>& records) {
  // The name comes last, where its width cannot push the columns out of line.
  constexpr std::string_view row = "{:>10} {:>10} {:>5} {:>6} {:>8} {:>5} {:>9} {:>7} {:>5}  {}\n";
  fmt::print(row, "violations", "peak score", "flags", "casts", "hit rate", "kills", "rewind ms",
             "longest", "cut", "player");
  for (const PlayerRecord& record : records) {
    std::string offences;
    for (const auto& [name, count] : record.offences)
      offences += fmt::format("{}{} {}", offences.empty() ? "  " : ", ", count, name);
    const Visit& worst = *std::ranges::max_element(record.visits, {}, &Visit::weight);
    offences += fmt::format(
        "  in {}{}", in_quotes(worst.id),
        record.visits.size() > 1 ? fmt::format(" and {} more", record.visits.size() - 1) : "");
    fmt::print(row, record.violations, fmt::format("{:.1f}", record.peak_score), record.flags,
               record.casts, fmt::format("{:.0f}%", record.hit_rate() * 100), record.kills,
               std::llround(record.rewind_mean_ms()), std::llround(record.rewind_max_ms),
               record.rewinds_cut, in_quotes(record.player) + offences);
  }
}

void print_json(const std::vector<PlayerRecord>& records) {
  std::vector<std::string> rows;
  for (const PlayerRecord& record : records) {
    std::vector<std::string> offences;
    offences.reserve(record.offences.size());
    for (const auto& [name, count] : record.offences)
      offences.push_back(fmt::format("\"{}\":{}", name, count));
    std::vector<std::string> rooms;
    rooms.reserve(record.visits.size());
    for (const Visit& visit : record.visits)
      rooms.push_back(json_string(visit.room.filename().string()));
    rows.push_back(fmt::format(
        R"({{"player":{},"violations":{},"offences":{{{}}},"weight":{:.2f},"peak_score":{:.2f},)"
        R"("flags":{},"casts":{},"hit_rate":{:.4f},"kills":{},"rewind_mean_ms":{:.1f},)"
        R"("rewind_max_ms":{:.1f},"rewinds_cut":{},"rooms":[{}]}})",
        json_string(record.player), record.violations, fmt::join(offences, ","), record.weight,
        record.peak_score, record.flags, record.casts, record.hit_rate(), record.kills,
        record.rewind_mean_ms(), record.rewind_max_ms, record.rewinds_cut, fmt::join(rooms, ",")));
  }
  fmt::print("{{\"players\":[\n{}\n]}}\n", fmt::join(rows, ",\n"));
}

}  // namespace

int run_audit(const Selection& selection, const std::string& sort, bool json) {
  FaultReporter reporter;
  const auto rooms = find_rooms(selection);
  if (!rooms) {
    reporter.note(rooms.error(), exit_status::unusable_input);
    return reporter.status();
  }
  // It ranks the players of games. A referee's casters are only looked up one by one.
  std::vector<journal::fs::path> games = *rooms;
  std::erase_if(games, is_referee);
  std::vector<PlayerRecord> records = read_players(games, "", reporter);
  if (sort != "violations") {
    std::ranges::sort(records, {}, [&](const PlayerRecord& record) {
      return std::tuple(sort == "rewind" ? -record.rewind_mean_ms() : -record.hit_rate(),
                        -record.weight, std::string_view(record.player));
    });
  }
  (json ? print_json : print_table)(records);
  return reporter.status();
}

}  // namespace riposte::review
