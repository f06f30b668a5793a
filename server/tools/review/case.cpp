#include "tools/review/case.hpp"

#include <algorithm>
#include <cerrno>
#include <ranges>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "config/spelling.hpp"
#include "text/text.hpp"
#include "tools/review/case_file.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/review/offences.hpp"

namespace riposte::review {
namespace {

constexpr std::size_t most_printed = 12;

tl::expected<std::size_t, std::string> find_player(const std::vector<PlayerRecord>& records,
                                                   const std::string& word) {
  std::vector<std::size_t> found;
  std::vector<std::string_view> known;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (records[i].player == word) return i;
    if (records[i].answers_to(word)) found.push_back(i);
    known.emplace_back(records[i].player);
    known.insert(known.end(), records[i].names.begin(), records[i].names.end());
  }
  if (found.empty())
    return tl::unexpected(
        fmt::format("unknown player {}; {}", in_quotes(word), suggestion(word, known)));
  if (found.size() == 1) return found.front();
  std::string text =
      fmt::format("{} players have the name {}; give one's id:", found.size(), in_quotes(word));
  found.resize(std::min(found.size(), most_printed));
  for (const std::size_t i : found) text += " " + in_quotes(records[i].player);
  return tl::unexpected(text);
}

void print_case(const Case& found, const Selection& selection) {
  fmt::print("{}\n\n", found.title());
  for (const auto& [heading, words] : found.facts()) fmt::print("{}: {}\n", heading, words);
  const std::vector<const ListedViolation*> worst = found.worst(most_printed);
  if (worst.empty()) return;
  fmt::print("\nIts worst violations. For evidence, add one's flags to `riposte explain {}`.\n",
             printable(selection.shown_as.empty() ? selection.folder : selection.shown_as));
  for (const ListedViolation* one : worst) {
    const auto& [visit, sequence, tick, time, violation] = *one;
    fmt::print("  {}  score {:5.1f}  {}\n      --room {} --result {}\n", journal::format_time(time),
               violation.score, offence_in_words(violation.offence, violation.excess),
               printable(found.record.visits[visit].room.filename().string()), sequence);
  }
}

}  // namespace

std::string Comparison::in_words() const {
  if (!own) return "It has none.";
  const std::string text = fmt::format("{:.0f}{}.", *own, unit);
  if (others.empty()) return text + " Nobody else has one.";
  return fmt::format(
      "{} The median of the {} others is {:.0f}{}, and {} of them have a higher one.", text,
      others.size(), others[others.size() / 2], unit,
      others.end() - std::ranges::upper_bound(others, *own));
}

std::string Case::title() const {
  std::string text = "The case of " + in_quotes(record.player);
  for (const char* word = ", who plays as ";
       const std::string& name : record.names | std::views::take(3))
    text += std::exchange(word, " or ") + in_quotes(name);
  return text;
}

Facts Case::facts() const {
  std::string offences;
  for (const auto& [name, count] : record.offences)
    offences += fmt::format("{}{} {}", offences.empty() ? " (" : ", ", count, name);
  journal::WallTime last{};
  for (const Visit& visit : record.visits) last = std::max(last, visit.last);
  Facts facts{
      {"Seen",
       fmt::format("In {}, from {} to {}.", pluralized(record.visits.size(), "room"),
                   journal::format_time(record.visits.front().first), journal::format_time(last))},
      {"Violations",
       fmt::format("{}{}{}.", record.violations, offences, offences.empty() ? "" : ")")},
      {"Score", fmt::format("It peaked at {:.1f}, and set off {}.", record.peak_score,
                            pluralized(record.flags, "alarm"))},
      {"Casts", fmt::format("{}, with {}.", record.casts, pluralized(record.kills, "kill"))}};
  for (const Comparison& comparison : comparisons)
    facts.emplace_back(comparison.title, comparison.in_words());
  if (record.rewinds_cut > 0)
    facts.back().second +=
        fmt::format(" {} casts claimed more than they were granted.", record.rewinds_cut);
  for (const std::string& fault : faults) facts.emplace_back("Not read", fault);
  return facts;
}

std::vector<const ListedViolation*> Case::worst(std::size_t most) const {
  std::map<Offence, const ListedViolation*> greatest;
  std::vector<const ListedViolation*> picked;
  for (const ListedViolation& one : record.listed) {
    const ListedViolation*& known = greatest[one.violation.offence];
    if (known == nullptr || one.violation.excess >= known->violation.excess) known = &one;
    picked.push_back(&one);
  }
  std::ranges::sort(picked, {}, [&](const ListedViolation* one) {
    return std::tuple(greatest.at(one->violation.offence) != one, -one->violation.score, one->visit,
                      one->sequence);
  });
  // Many of one kind would say nothing more.
  constexpr int most_of_a_kind = 4;
  std::map<Offence, int> counts;
  std::erase_if(picked, [&](const ListedViolation* one) {
    return ++counts[one->violation.offence] > most_of_a_kind;
  });
  picked.resize(std::min(picked.size(), most));
  std::ranges::sort(
      picked, {}, [](const ListedViolation* one) { return std::pair(one->visit, one->sequence); });
  return picked;
}

tl::expected<Case, std::string> make_case(std::span<const journal::fs::path> rooms,
                                          const std::string& player, FaultReporter& reporter) {
  std::vector<PlayerRecord> records = read_players(rooms, player, reporter);
  const auto place = find_player(records, player);
  if (!place) return tl::unexpected(place.error());
  Case found{.comparisons = {{{"Hit rate", "%"}, {"Mean rewind", " ms"}}},
             .faults = reporter.faults()};
  const auto is_of_its_games = [&](const Visit& visit) {
    return std::ranges::count(records[*place].visits, visit.game, &Visit::game) > 0;
  };
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (std::ranges::none_of(records[i].visits, is_of_its_games)) continue;
    const auto add = [&](Comparison& comparison, double value) {
      if (i == *place) comparison.own = value;
      if (i != *place) comparison.others.push_back(value);
    };
    if (records[i].attacks > 0) add(found.comparisons[0], 100 * records[i].hit_rate());
    if (records[i].rewound > 0) add(found.comparisons[1], records[i].rewind_mean_ms());
  }
  for (Comparison& comparison : found.comparisons) std::ranges::sort(comparison.others);
  found.record = std::move(records[*place]);
  return found;
}

int run_case(const Selection& selection, const std::string& player, const std::string& html) {
  FaultReporter reporter;
  const auto found = find_rooms(selection).and_then(
      [&](const auto& rooms) { return make_case(rooms, player, reporter); });
  if (!found) {
    reporter.note(found.error(), exit_status::unusable_input);
    return reporter.status();
  }
  print_case(*found, selection);
  if (!html.empty() && !(std::ofstream(html, std::ios::binary) << html_of(*found) << std::flush)) {
    reporter.note(fmt::format("cannot write {}: {}", in_quotes(html), system_message(errno)),
                  exit_status::unusable_input);
  }
  return reporter.status();
}

}  // namespace riposte::review
