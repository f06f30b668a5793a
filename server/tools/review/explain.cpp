#include "tools/review/explain.hpp"

#include <cerrno>
#include <set>

#include <fmt/format.h>

#include "base/match.hpp"
#include "config/exit_status.hpp"
#include "config/spelling.hpp"
#include "text/text.hpp"
#include "tools/review/account.hpp"
#include "tools/review/drawing.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/review/findings.hpp"

namespace riposte::review {
namespace {

struct ResultPlace {
  journal::fs::path room;
  std::uint64_t sequence = 0;
  journal::WallTime time{};
};

/// For the last hit, cast or ruling that has the question's victim and caster.
class Search {
 public:
  explicit Search(const Question& question) : question_(question) {}

  void look_in(const journal::fs::path& room) {
    journal::Reader reader(room);
    if (question_.result) reader.seek_result(*question_.result - 1);
    while (const auto item = reader.next()) {
      if (const auto* fault = std::get_if<journal::Fault>(&*item);
          fault != nullptr && !fault->expected())
        faults_ += "\n" + fault->text;
      const auto* entry = std::get_if<journal::Entry>(&*item);
      if (entry == nullptr) continue;
      const journal::Results& results = entry->results;
      if (results.tick.count > question_.tick.value_or(INT64_MAX) ||
          results.first > question_.result.value_or(UINT64_MAX))
        return;
      for (const auto& [entity, player] : results.players) players_.insert(player);
      results.for_each([&](std::uint64_t sequence, const auto& result) {
        const bool fits = (question_.result && !question_.victim && !question_.caster) ||
                          is_wanted(result, results);
        if (fits && question_.result.value_or(sequence) == sequence &&
            (!found_ || found_->time <= results.time))
          found_ = {room, sequence, results.time};
      });
    }
  }

  [[nodiscard]] tl::expected<ResultPlace, std::string> answer() const {
    if (found_) return *found_;
    const std::vector<std::string_view> players(players_.begin(), players_.end());
    for (const auto& name : {question_.victim, question_.caster}) {
      if (name && !name->starts_with('#') && !players_.contains(*name)) {
        return tl::unexpected(fmt::format("unknown player {}; {}{}", in_quotes(*name),
                                          suggestion(*name, players), faults_));
      }
    }
    if (!question_.result) return tl::unexpected("no hit or cast fits the question" + faults_);
    return tl::unexpected(fmt::format(
        "result {} is not there, or is not about a cast; `riposte replay --events -` lists them{}",
        *question_.result, faults_));
  }

 private:
  static bool is_named(const std::optional<std::string>& name, EntityId entity,
                       const journal::Results& results) {
    return !name || *name == results.player_of(entity) ||
           *name == fmt::format("#{}", static_cast<std::uint64_t>(entity));
  }

  /// A referee's bodies go by their ids.
  bool is_named(const std::optional<std::string>& name, referee::Id id) {
    const std::string& own = *players_.insert(std::to_string(id)).first;
    return !name || *name == own || *name == "#" + own;
  }

  bool is_wanted(const journal::Note& note, const journal::Results& /*results*/) {
    const auto* judged = std::get_if<journal::Judged>(&note);
    if (judged == nullptr) return false;
    bool has_victim = !question_.victim;
    for (const referee::Target& target : judged->ruling.targets)
      has_victim |=
          is_named(question_.victim, target.id) && target.decision == referee::Decision::hit;
    return has_victim &&
           (judged->caster ? is_named(question_.caster, *judged->caster) : !question_.caster);
  }

  [[nodiscard]] bool is_wanted(const Event& event, const journal::Results& results) const {
    const CastId* cast = journal::cast_of(event);
    if (cast == nullptr || !is_named(question_.caster, cast->caster, results)) return false;
    if (!question_.victim && question_.result) return true;
    if (!question_.victim && question_.caster)
      return std::holds_alternative<CastStarted>(event) ||
             std::holds_alternative<CastRefused>(event);
    const auto* hit = std::get_if<Hit>(&event);
    return hit != nullptr && is_named(question_.victim, hit->victim, results);
  }

  const Question& question_;
  std::optional<ResultPlace> found_;
  std::set<std::string> players_;
  std::string faults_;
};

tl::expected<ResultPlace, std::string> find_subject(const std::vector<journal::fs::path>& rooms,
                                                    const Question& question) {
  if (rooms.size() > 1 && (question.result || question.tick)) {
    std::string text = "each room counts its own ticks and results; give --room one of these:";
    for (const journal::fs::path& room : rooms) text += "\n  " + title_of(room);
    return tl::unexpected(text);
  }
  Search search(question);
  for (const journal::fs::path& room : rooms) search.look_in(room);
  return search.answer();
}

}  // namespace

int run_explain(const Selection& selection, const Question& question) {
  FaultReporter reporter;
  const auto found =
      find_rooms(selection)
          .and_then([&](const auto& rooms) { return find_subject(rooms, question); })
          .and_then([&](const ResultPlace& place) {
            return findings_for(place.room, place.sequence,
                                [&](const journal::Item& item) { reporter.note(item); });
          });
  if (!found) {
    reporter.note(found.error(), exit_status::unusable_input);
    return reporter.status();
  }
  const auto [text, svg, differs] = match(
      *found,
      [&](const Explanation& cast) {
        return std::tuple(account_of(cast), question.svg.empty() ? "" : drawing_of(cast),
                          cast.difference.has_value());
      },
      [](const Sheet& sheet) { return std::tuple(text_of(sheet), sheet.svg, !sheet.verified); });
  fmt::print("{}", text);
  if (!question.svg.empty() && !(std::ofstream(question.svg) << svg << std::flush)) {
    reporter.note(
        fmt::format("cannot write {}: {}", in_quotes(question.svg), system_message(errno)),
        exit_status::unusable_input);
  }
  return std::max(reporter.status(), differs ? exit_status::check_failed : exit_status::done);
}

}  // namespace riposte::review
