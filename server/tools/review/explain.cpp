#include "tools/review/explain.hpp"

#include <cerrno>
#include <set>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "config/spelling.hpp"
#include "text/text.hpp"
#include "tools/review/account.hpp"
#include "tools/review/drawing.hpp"

namespace riposte::review {
namespace {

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
      if (const auto* header = std::get_if<journal::Header>(&*item);
          header != nullptr && header->referee) {
        faults_ += fmt::format("\n{} is a referee's, whose rulings are its `judged` results",
                               title_of(room));
        return;
      }
      const auto* entry = std::get_if<journal::Entry>(&*item);
      if (entry == nullptr) continue;
      const journal::Results& results = entry->results;
      if (results.tick.count > question_.tick.value_or(INT64_MAX) ||
          results.first > question_.result.value_or(UINT64_MAX))
        return;
      for (const auto& [entity, player] : results.players) players_.insert(player);
      results.for_each([&](std::uint64_t sequence, const auto& result) {
        consider(room, results, sequence, result);
      });
    }
  }

  [[nodiscard]] tl::expected<Recorded, std::string> answer() const {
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

  static void consider(const journal::fs::path& /*room*/, const journal::Results& /*results*/,
                       std::uint64_t /*sequence*/, const journal::Note& /*note*/) {}

  void consider(const journal::fs::path& room, const journal::Results& results,
                std::uint64_t sequence, const Event& event) {
    const Recorded recorded{room, sequence, results.tick, results.time, event};
    const auto* hit = std::get_if<Hit>(&event);
    if (hit != nullptr && hit->outcome == Outcome::landed) last_landed_ = recorded;
    if (question_.result.value_or(sequence) != sequence) return;
    // A death is explained by the hit that caused it.
    if (question_.result && std::holds_alternative<Died>(event)) found_ = last_landed_;

    const CastId* cast = journal::cast_of(event);
    if (cast == nullptr || !is_named(question_.caster, cast->caster, results)) return;
    bool fits = hit != nullptr && is_named(question_.victim, hit->victim, results);
    if (!question_.victim && question_.caster)
      fits =
          std::holds_alternative<CastStarted>(event) || std::holds_alternative<CastRefused>(event);
    if (!question_.victim && question_.result) fits = true;
    if (fits && (!found_ || found_->time <= recorded.time)) found_ = recorded;
  }

  const Question& question_;
  std::optional<Recorded> found_;
  std::optional<Recorded> last_landed_;
  std::set<std::string> players_;
  std::string faults_;
};

tl::expected<Recorded, std::string> find_subject(const std::vector<journal::fs::path>& rooms,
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
  FaultReporter trouble;
  const auto found =
      find_rooms(selection)
          .and_then([&](const auto& rooms) { return find_subject(rooms, question); })
          .and_then([&](const Recorded& subject) {
            return build_case(subject, [&](const journal::Item& item) { trouble.note(item); });
          });
  if (!found) {
    trouble.note(found.error(), exit_status::unusable_input);
    return trouble.status();
  }
  fmt::print("{}", account_of(*found));
  if (!question.svg.empty() && !(std::ofstream(question.svg) << drawing_of(*found) << std::flush)) {
    trouble.note(fmt::format("cannot write {}: {}", in_quotes(question.svg), system_message(errno)),
                 exit_status::unusable_input);
  }
  return std::max(trouble.status(),
                  found->difference ? exit_status::check_failed : exit_status::done);
}

}  // namespace riposte::review
