#include "tools/review/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "config/json.hpp"
#include "game_file/id_names.hpp"
#include "text/text.hpp"

namespace riposte::review {
namespace {

double share(double part, std::int64_t whole) {
  return whole == 0 ? 0 : part / static_cast<double>(whole);
}

struct Record {
  std::string player;
  double weight = 0;  ///< Of all its violations, with no decay.
  double peak_score = 0;
  std::int64_t violations = 0;
  std::map<std::string_view, std::int64_t> offences;
  std::int64_t flags = 0;
  std::int64_t casts = 0;
  std::int64_t attacks = 0;  ///< Its casts that could hit an enemy.
  double attacks_that_hit = 0;
  std::int64_t kills = 0;
  std::int64_t rewound = 0;
  double rewind_sum_ms = 0;
  double rewind_max_ms = 0;
  std::int64_t rewinds_cut = 0;

  [[nodiscard]] double hit_rate() const { return share(attacks_that_hit, attacks); }
  [[nodiscard]] double rewind_mean_ms() const { return share(rewind_sum_ms, rewound); }
};

/// Adds one room's results to the players' records.
class Auditor {
 public:
  Auditor(std::map<std::string, Record>& records, const journal::Replay& replay)
      : records_(records), replay_(replay) {}

  void take(const journal::Results& results) {
    tick_ = results.tick;
    for (const journal::Note& note : results.notes) {
      if (const auto* joined = std::get_if<journal::Joined>(&note)) record_of(joined->entity);
    }
    for (const Event& event : results.events)
      std::visit([&](const auto& kind) { see(kind); }, event);
  }

 private:
  /// Null for an NPC. One with no name goes by its entity.
  Record* record_of(EntityId entity) {
    const std::string* player = replay_.room().player_of(entity);
    if (player == nullptr) return nullptr;
    const std::string name = player->empty() ? label_of(entity, replay_.room()) : *player;
    return &records_.try_emplace(name, Record{name}).first->second;
  }

  bool is_hostile(SkillId skill) {
    const Game& game = *replay_.game();
    const auto [known, fresh] = hostile_.try_emplace(skill, false);
    if (fresh && !name_in(game, skill).empty())
      known->second = outline_of(game[skill], game).hostile;
    return known->second;
  }

  void see(const CastStarted& started) {
    Record* record = started.cast.sequence == 0 ? nullptr : record_of(started.cast.caster);
    if (record == nullptr) return;
    ++record->casts;
    if (is_hostile(started.cast.skill)) {
      ++record->attacks;
      yet_to_hit_[{started.cast.caster, started.cast.skill}] = started.cast.sequence;
    }
    if (!started.claimed) return;
    const double ms =
        (in_ticks({tick_}) - in_ticks(started.used)) * 1000 / replay_.game()->tick_rate;
    ++record->rewound;
    record->rewind_sum_ms += ms;
    record->rewind_max_ms = std::max(record->rewind_max_ms, ms);
    record->rewinds_cut += *started.claimed < started.used ? 1 : 0;
  }

  void see(const Hit& hit) {
    const auto cast = yet_to_hit_.find({hit.cast.caster, hit.cast.skill});
    if (cast == yet_to_hit_.end() || cast->second != hit.cast.sequence ||
        hit.victim == hit.cast.caster)
      return;
    yet_to_hit_.erase(cast);
    if (Record* record = record_of(hit.cast.caster)) ++record->attacks_that_hit;
  }

  void see(const Died& died) {
    if (Record* record = died.killer == died.entity ? nullptr : record_of(died.killer))
      ++record->kills;
  }

  void see(const Violation& violation) {
    Record* record = record_of(violation.entity);
    const auto offence = static_cast<std::size_t>(violation.offence);
    if (record == nullptr || offence >= offence_count) return;
    ++record->violations;
    ++record->offences[name_of(violation.offence)];
    record->weight += replay_.game()->conduct.weights.at(offence);
    record->peak_score = std::max(record->peak_score, violation.score);
  }

  void see(const Flagged& flagged) {
    if (Record* record = record_of(flagged.entity)) ++record->flags;
  }

  void see(const auto& /*other*/) {}

  std::map<std::string, Record>& records_;
  const journal::Replay& replay_;
  Tick tick_;
  std::map<SkillId, bool> hostile_;
  /// Each skill's latest cast, by its sequence.
  std::map<std::pair<EntityId, SkillId>, std::uint64_t> yet_to_hit_;
};

void print_table(const std::vector<Record>& records) {
  // The name comes last, where its width cannot push the columns out of line.
  constexpr std::string_view row = "{:>10} {:>10} {:>5} {:>6} {:>8} {:>5} {:>9} {:>7} {:>5}  {}\n";
  fmt::print(row, "violations", "peak score", "flags", "casts", "hit rate", "kills", "rewind ms",
             "longest", "cut", "player");
  for (const Record& record : records) {
    std::string offences;
    for (const auto& [name, count] : record.offences)
      offences += fmt::format("{}{} {}", offences.empty() ? "  " : ", ", count, name);
    fmt::print(row, record.violations, fmt::format("{:.1f}", record.peak_score), record.flags,
               record.casts, fmt::format("{:.0f}%", record.hit_rate() * 100), record.kills,
               std::llround(record.rewind_mean_ms()), std::llround(record.rewind_max_ms),
               record.rewinds_cut, in_quotes(record.player) + offences);
  }
}

void print_json(const std::vector<Record>& records) {
  std::vector<std::string> rows;
  for (const Record& record : records) {
    std::vector<std::string> offences;
    offences.reserve(record.offences.size());
    for (const auto& [name, count] : record.offences)
      offences.push_back(fmt::format("\"{}\":{}", name, count));
    rows.push_back(fmt::format(
        R"({{"player":{},"violations":{},"offences":{{{}}},"weight":{:.2f},"peak_score":{:.2f},)"
        R"("flags":{},"casts":{},"hit_rate":{:.4f},"kills":{},"rewind_mean_ms":{:.1f},)"
        R"("rewind_max_ms":{:.1f},"rewinds_cut":{}}})",
        json_string(record.player), record.violations, fmt::join(offences, ","), record.weight,
        record.peak_score, record.flags, record.casts, record.hit_rate(), record.kills,
        record.rewind_mean_ms(), record.rewind_max_ms, record.rewinds_cut));
  }
  fmt::print("{{\"players\":[\n{}\n]}}\n", fmt::join(rows, ",\n"));
}

}  // namespace

int run_audit(const Selection& selection, const std::string& sort, bool json) {
  FaultReporter trouble;
  const auto rooms = find_rooms(selection);
  if (!rooms) {
    trouble.note(rooms.error(), exit_status::unusable_input);
    return trouble.status();
  }
  std::map<std::string, Record> by_name;
  for (const journal::fs::path& room : *rooms) {
    journal::Reader reader(room);
    journal::Replay replay(false);
    Auditor auditor(by_name, replay);
    while (const auto item = reader.next()) {
      trouble.note(*item);
      if (const auto failure = replay.take(*item))
        trouble.note(title_of(room) + ": " + failure->what, exit_status::unusable_input);
      const auto* entry = std::get_if<journal::Entry>(&*item);
      if (entry != nullptr && replay.game()) auditor.take(entry->results);
    }
  }

  std::vector<Record> records;
  records.reserve(by_name.size());
  for (auto& [name, record] : by_name) records.push_back(std::move(record));
  std::ranges::sort(records, {}, [&](const Record& record) {
    const std::string_view name = record.player;
    if (sort == "violations") return std::tuple(-record.weight, -record.hit_rate(), name);
    return std::tuple(sort == "rewind" ? -record.rewind_mean_ms() : -record.hit_rate(),
                      -record.weight, name);
  });
  (json ? print_json : print_table)(records);
  return trouble.status();
}

}  // namespace riposte::review
