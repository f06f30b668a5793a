#include "arena/cases.hpp"

#include <ranges>

#include "riposte/viewer/v1/viewer.pb.h"
#include "text/text.hpp"
#include "tools/review/case_charts.hpp"
#include "tools/review/case_file.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/review/offences.hpp"
#include "wire/geometry.hpp"

namespace riposte::viewer {
namespace {

constexpr int most_players = 200;
constexpr std::size_t most_of_a_case = 1000;
constexpr std::size_t most_worst = 12;

void describe(const review::ListedViolation& listed, const review::PlayerRecord& record,
              v1::Mark& out) {
  const review::Visit& visit = record.visits[listed.visit];
  out.set_kind("violation");
  out.set_tick(wire::number(listed.tick));
  out.set_result(listed.sequence);
  out.set_words(review::offence_in_words(listed.violation.offence, listed.violation.excess));
  out.set_score(listed.violation.score);
  out.set_severity(severity_of(listed.violation.score, visit.conduct));
  out.set_instance(visit.room.filename().string());
  out.set_room(printable(visit.id));
  out.set_time(journal::format_time(listed.time));
}

tl::expected<review::Case, Problem> case_of(std::span<const journal::fs::path> rooms,
                                            const std::string& player) {
  review::FaultReporter quiet(true);
  return review::make_case(rooms, player, quiet).map_error([](std::string why) {
    return not_found(std::move(why)).value();
  });
}

}  // namespace

Response read_players(std::span<const journal::fs::path> rooms, const std::string& text) {
  const auto holds_text = [wanted = lower_case(text)](const std::string& name) {
    return lower_case(name).find(wanted) != std::string::npos;
  };
  review::FaultReporter quiet(true);
  v1::Players out;
  for (const review::PlayerRecord& record : review::read_players(rooms, "", quiet)) {
    if (!holds_text(record.player) && std::ranges::none_of(record.names, holds_text)) continue;
    if (out.players_size() == most_players) {
      out.set_left_out(out.left_out() + 1);
      continue;
    }
    v1::Players::Player& row = *out.add_players();
    row.set_player(record.player);
    row.set_name(record.names.empty() ? "" : printable(*record.names.begin()));
    row.set_violations(static_cast<std::uint64_t>(record.violations));
    row.set_peak_score(record.peak_score);
    row.set_hit_rate(record.hit_rate());
    row.set_rewind_ms(record.rewind_mean_ms());
    row.set_rooms(record.visits.size());
  }
  return out.SerializeAsString();
}

Response read_case(std::span<const journal::fs::path> rooms, const std::string& player) {
  return case_of(rooms, player).map([](const review::Case& found) {
    v1::Case out;
    out.set_player(found.record.player);
    out.set_title(found.title());
    add_facts(found.facts(), out);
    out.set_svg(review::charts_of(found));
    for (const review::ListedViolation* one : found.worst(most_worst))
      describe(*one, found.record, *out.add_worst());
    const auto& listed = found.record.listed;
    for (std::size_t back = 1; back <= std::min(listed.size(), most_of_a_case); ++back)
      describe(listed[listed.size() - back], found.record, *out.add_violations());
    return out.SerializeAsString();
  });
}

Response export_case(std::span<const journal::fs::path> rooms, const std::string& player) {
  return case_of(rooms, player).map(review::html_of);
}

}  // namespace riposte::viewer
