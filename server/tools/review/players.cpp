#include "tools/review/players.hpp"

#include <algorithm>
#include <cmath>

#include "config/exit_status.hpp"
#include "game_file/id_names.hpp"
#include "text/text.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/review/offences.hpp"

namespace riposte::review {
namespace {

double share(double part, std::int64_t whole) {
  return whole == 0 ? 0 : part / static_cast<double>(whole);
}

void note_rewind(double ms, PlayerRecord& record) {
  ++record.rewound;
  record.rewind_sum_ms += ms;
  record.rewind_max_ms = std::max(record.rewind_max_ms, ms);
}

/// Adds one room's results to the players' records.
class Auditor {
 public:
  Auditor(std::map<std::string, PlayerRecord>& records, const journal::Replay& replay,
          const journal::fs::path& room, std::string_view asked_for)
      : records_(records), replay_(replay), room_(room), asked_for_(asked_for) {}

  void take(const journal::Entry& entry) {
    if (std::exchange(game_, replay_.game()) != replay_.game()) hostile_.clear();
    tick_ = entry.results.tick;
    time_ = entry.results.time;
    if (entry.inputs) {
      for (const referee::Call& call : entry.inputs->calls) {
        if (const auto* advance = std::get_if<referee::Advance>(&call)) clock_ = advance->time;
      }
    }
    entry.results.for_each([&](std::uint64_t sequence, const auto& result) {
      sequence_ = sequence;
      std::visit([&](const auto& kind) { see(kind); }, result);
    });
  }

 private:
  PlayerRecord& record_of(const std::string& player) {
    PlayerRecord& record = records_.try_emplace(player, PlayerRecord{player}).first->second;
    if (record.visits.empty() || record.visits.back().room != room_) {
      record.visits.push_back({.room = room_,
                               .id = replay_.header()->room,
                               .game = replay_.header()->referee ? "" : game_->name,
                               .first = time_,
                               .conduct = game_->conduct,
                               .tick_rate = replay_.header()->referee ? 0 : game_->tick_rate});
    }
    record.visits.back().last = time_;
    return record;
  }

  /// Null for an NPC. One with no name goes by its entity.
  PlayerRecord* record_of(EntityId entity) {
    const journal::RoomMetadata& room = replay_.room();
    const std::string* player = room.player_of(entity);
    if (player == nullptr) return nullptr;
    PlayerRecord& record = record_of(player->empty() ? label_of(entity, room) : *player);
    const auto joined = room.players.find(entity);
    if (joined != room.players.end() && joined->second.name != *player)
      record.names.insert(joined->second.name);
    return &record;
  }

  bool is_hostile(SkillId skill) {
    const auto [known, fresh] = hostile_.try_emplace(skill, false);
    if (fresh && !name_in(*game_, skill).empty())
      known->second = outline_of((*game_)[skill], *game_).hostile;
    return known->second;
  }

  void see(const journal::Joined& joined) { record_of(joined.entity); }
  void see(const journal::Left& left) { record_of(left.entity); }

  void see(const CastStarted& started) {
    PlayerRecord* record = started.cast.sequence == 0 ? nullptr : record_of(started.cast.caster);
    if (record == nullptr) return;
    ++record->casts;
    if (is_hostile(started.cast.skill)) {
      ++record->attacks;
      yet_to_hit_[{started.cast.caster, started.cast.skill}] = started.cast.sequence;
    }
    if (!started.claimed) return;
    note_rewind((in_ticks({tick_}) - in_ticks(started.used)) * 1000 / game_->tick_rate, *record);
    record->rewinds_cut += *started.claimed < started.used ? 1 : 0;
  }

  void see(const Hit& hit) {
    const auto cast = yet_to_hit_.find({hit.cast.caster, hit.cast.skill});
    if (cast == yet_to_hit_.end() || cast->second != hit.cast.sequence ||
        hit.victim == hit.cast.caster)
      return;
    yet_to_hit_.erase(cast);
    if (PlayerRecord* record = record_of(hit.cast.caster)) ++record->attacks_that_hit;
  }

  void see(const Died& died) {
    if (PlayerRecord* record = died.killer == died.entity ? nullptr : record_of(died.killer))
      ++record->kills;
  }

  void see(const Violation& violation) {
    PlayerRecord* record = record_of(violation.entity);
    if (record != nullptr && static_cast<std::size_t>(violation.offence) < offence_count)
      add(violation, *record);
  }

  void see(const Flagged& flagged) {
    if (PlayerRecord* record = record_of(flagged.entity)) ++record->flags;
  }

  void see(const journal::Judged& judged) {
    if (!judged.caster) return;
    PlayerRecord& record = record_of(std::to_string(*judged.caster));
    ++record.casts;
    ++record.attacks;
    record.attacks_that_hit += judged.ruling.decision == referee::Decision::hit ? 1 : 0;
    note_rewind(std::max(static_cast<double>((clock_ - judged.time).count()) / 1000, 0.0), record);
    std::optional<Violation> violation = violation_in(judged);
    if (!violation) return;
    // A referee keeps no score, so it is worked out here, on the game's own clock.
    auto& [score, as_of] = scores_[*judged.caster];
    const std::chrono::duration<double> passed = clock_ - std::exchange(as_of, clock_);
    score = (score * std::exp2(-std::abs(passed / game_->conduct.half_life))) +
            weight_of(violation->offence);
    violation->score = score;
    add(*violation, record);
  }

  void see(const auto& /*other*/) {}

  [[nodiscard]] double weight_of(Offence offence) const {
    return game_->conduct.weights.at(static_cast<std::size_t>(offence));
  }

  void add(const Violation& violation, PlayerRecord& record) const {
    ++record.violations;
    ++record.offences[name_of(violation.offence)];
    record.weight += weight_of(violation.offence);
    record.visits.back().weight += weight_of(violation.offence);
    record.peak_score = std::max(record.peak_score, violation.score);
    if (asked_for_.empty() || !record.answers_to(asked_for_)) return;
    record.listed.push_back({record.visits.size() - 1, sequence_, tick_, time_, violation});
    if (record.listed.size() > most_violations_listed) record.listed.pop_front();
  }

  std::map<std::string, PlayerRecord>& records_;
  const journal::Replay& replay_;
  const journal::fs::path& room_;
  std::string_view asked_for_;
  std::shared_ptr<const Game> game_;
  Tick tick_;
  journal::WallTime time_{};
  std::uint64_t sequence_ = 0;
  std::map<SkillId, bool> hostile_;
  /// Each skill's latest cast, by its sequence.
  std::map<std::pair<EntityId, SkillId>, std::uint64_t> yet_to_hit_;
  referee::Time clock_{};
  std::map<referee::Id, std::pair<double, referee::Time>> scores_;
};

}  // namespace

double PlayerRecord::hit_rate() const { return share(attacks_that_hit, attacks); }

double PlayerRecord::rewind_mean_ms() const { return share(rewind_sum_ms, rewound); }

bool PlayerRecord::answers_to(std::string_view word) const {
  const auto is_it = [&](std::string_view name) { return lower_case(name) == lower_case(word); };
  return is_it(player) || std::ranges::any_of(names, is_it);
}

std::vector<PlayerRecord> read_players(std::span<const journal::fs::path> rooms,
                                       std::string_view asked_for, FaultReporter& reporter) {
  std::map<std::string, PlayerRecord> by_player;
  for (const journal::fs::path& room : rooms) {
    journal::Reader reader(room);
    journal::Replay replay(false);
    Auditor auditor(by_player, replay, room, asked_for);
    while (const auto item = reader.next()) {
      reporter.note(*item);
      if (const auto failure = replay.take(*item))
        reporter.note(title_of(room) + ": " + failure->what, exit_status::unusable_input);
      const auto* entry = std::get_if<journal::Entry>(&*item);
      if (entry != nullptr && replay.game()) auditor.take(*entry);
    }
  }
  std::vector<PlayerRecord> records;
  records.reserve(by_player.size());
  for (auto& [player, record] : by_player) records.push_back(std::move(record));
  std::ranges::sort(records, {}, [](const PlayerRecord& record) {
    return std::tuple(-record.weight, -record.hit_rate(), std::string_view(record.player));
  });
  return records;
}

}  // namespace riposte::review
