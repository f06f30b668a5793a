#include "arena/recording.hpp"

#include <fmt/format.h>

#include "riposte/viewer/v1/viewer.pb.h"
#include "session/spectators.hpp"
#include "text/text.hpp"
#include "tools/review/offences.hpp"
#include "tools/review/ruling_sheet.hpp"
#include "wire/geometry.hpp"

namespace riposte::viewer {
namespace {

constexpr std::int64_t timeline_parts = 240;
constexpr int most_marks_of_a_kind = 10'000;
constexpr int most_rulings = 60;
constexpr int most_faults = 20;
constexpr std::int64_t clip_seconds = 10;
constexpr std::size_t most_clip_bytes = std::size_t{16} << 20U;

/// Lists the results that a timeline marks.
class Marker {
 public:
  Marker(const journal::Replay& replay, v1::Timeline& timeline)
      : replay_(replay), timeline_(timeline) {}

  void take(const journal::Results& results) {
    results.for_each([&](std::uint64_t sequence, const auto& result) {
      std::optional<v1::Mark> mark =
          std::visit([&](const auto& kind) { return mark_for(kind); }, result);
      if (!mark) return;
      if (++counts_[mark->kind()] > most_marks_of_a_kind) {
        timeline_.set_marks_left_out(timeline_.marks_left_out() + 1);
        return;
      }
      mark->set_tick(wire::number(results.tick));
      mark->set_result(sequence);
      *timeline_.add_marks() = std::move(*mark);
    });
  }

 private:
  [[nodiscard]] v1::Mark make(const char* kind, const std::string& words,
                              EntityId entity = {}) const {
    v1::Mark mark;
    mark.set_kind(kind);
    mark.set_words(words);
    if (entity == EntityId::none) return mark;
    const journal::RoomMetadata& room = replay_.room();
    if (const std::string* player = room.player_of(entity)) mark.set_player(*player);
    const auto joined = room.players.find(entity);
    const bool named = joined != room.players.end() && !joined->second.name.empty();
    mark.set_name(named ? printable(joined->second.name) : review::label_of(entity, room));
    return mark;
  }

  [[nodiscard]] std::optional<v1::Mark> mark_for(const Violation& violation) const {
    v1::Mark mark = make("violation", review::offence_in_words(violation.offence, violation.excess),
                         violation.entity);
    mark.set_score(violation.score);
    mark.set_severity(severity_of(violation.score, replay_.game()->conduct));
    return mark;
  }

  [[nodiscard]] std::optional<v1::Mark> mark_for(const journal::Judged& judged) const {
    const std::optional<Violation> violation = review::violation_in(judged);
    if (!violation) return std::nullopt;
    v1::Mark mark =
        make("violation", review::offence_in_words(violation->offence, violation->excess));
    mark.set_player(std::to_string(judged.caster.value_or(0)));
    mark.set_name(mark.player());
    mark.set_severity(1);
    return mark;
  }

  /// Those of NPCs would be too many.
  [[nodiscard]] std::optional<v1::Mark> mark_for(const Died& died) const {
    if (replay_.room().player_of(died.entity) == nullptr) return std::nullopt;
    return make("death", "died", died.entity);
  }

  [[nodiscard]] std::optional<v1::Mark> mark_for(const journal::Recovered& /*recovered*/) const {
    return make("restart", "the server restarted");
  }

  [[nodiscard]] std::optional<v1::Mark> mark_for(const journal::Patched& /*patched*/) const {
    return make("patch", "the game was patched");
  }

  [[nodiscard]] static std::optional<v1::Mark> mark_for(const auto& /*other*/) {
    return std::nullopt;
  }

  const journal::Replay& replay_;
  v1::Timeline& timeline_;
  std::map<std::string, int> counts_;
};

std::uint32_t count_hits(const journal::Results& results) {
  const auto is_hit = [](const Event& event) { return std::holds_alternative<Hit>(event); };
  const auto is_ruling = [](const journal::Note& note) {
    return std::holds_alternative<journal::Judged>(note);
  };
  return static_cast<std::uint32_t>(std::ranges::count_if(results.events, is_hit) +
                                    std::ranges::count_if(results.notes, is_ruling));
}

/// Shows a replayed world to a spectator.
class ReplaySpectator {
 public:
  ReplaySpectator(const journal::Header& header, const World& world)
      : shared_welcome_(header.room, world.game(), {}), spectator_(world.game().tick_rate) {}

  void show(const World& world, const journal::RoomMetadata& room, const Events& events,
            std::string& out) {
    for (const auto& [entity, joined] : room.players) names_.try_emplace(entity, joined.name);
    tick_snapshot_.capture_walls(world);
    tick_snapshot_.capture(world, events, names_, property_store_);
    spectator_.append_update(tick_snapshot_, shared_welcome_, false, out);
  }

 private:
  SharedWelcome shared_welcome_;
  Spectator spectator_;
  TickSnapshot tick_snapshot_;
  TickSnapshot::PlayerNames names_;
  PropertyStore property_store_;
};

}  // namespace

Response read_timeline(const journal::fs::path& room) {
  v1::Timeline timeline;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> hits;  // By tick.
  journal::Replay opening;
  journal::Replay metadata(false);
  Marker marker(metadata, timeline);
  const auto is_open = [&] { return opening.world() || opening.referee(); };
  journal::Reader reader(room);
  while (const auto item = reader.next()) {
    if (!is_open()) opening.take(*item);
    metadata.take(*item);
    if (const auto* fault = std::get_if<journal::Fault>(&*item);
        fault != nullptr && fault->kind != journal::Fault::Kind::torn &&
        timeline.faults_size() < most_faults)
      timeline.add_faults(fault->text);
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || !is_open() || !metadata.game()) continue;
    marker.take(entry->results);
    if (!entry->inputs) continue;
    timeline.set_last(wire::number(entry->results.tick));
    if (timeline.first() == 0) timeline.set_first(timeline.last());
    if (const std::uint32_t count = count_hits(entry->results); count > 0)
      hits.emplace_back(timeline.last(), count);
  }
  if (timeline.first() == 0)
    return not_found("that room has no tick that can be run again" +
                     (timeline.faults().empty() ? "" : ": " + timeline.faults(0)));
  if (const std::optional<World>& world = opening.world())
    wire::encode(world->grid_cell(), *timeline.mutable_cell());
  timeline.mutable_hits()->Resize(timeline_parts, 0);
  const std::uint64_t length = timeline.last() - timeline.first() + 1;
  for (const auto& [tick, count] : hits) {
    const std::uint64_t part = (tick - timeline.first()) * timeline_parts / length;
    if (part < timeline_parts) timeline.mutable_hits()->at(static_cast<int>(part)) += count;
  }
  return timeline.SerializeAsString();
}

Response read_clip(const journal::fs::path& room, Tick from) {
  std::string clip;
  std::optional<ReplaySpectator> projector;
  std::int64_t ticks = 0;
  journal::Replay replay;
  journal::Reader reader(room);
  reader.seek_checkpoint(from - Tick{1});
  while (const auto item = reader.next()) {
    const std::shared_ptr<const Game> game = replay.game();
    replay.take(*item);
    if (projector && replay.game() != game) break;  // After a patch, a clip needs another welcome.
    const auto* entry = std::get_if<journal::Entry>(&*item);
    const std::optional<World>& world = replay.world();
    if (entry == nullptr || !entry->inputs || !world || entry->results.tick < from) continue;
    if (!projector) projector.emplace(*replay.header(), *world);
    projector->show(*world, replay.room(), entry->results.events, clip);
    if (++ticks == clip_seconds * world->game().tick_rate || clip.size() > most_clip_bytes) break;
  }
  if (clip.empty()) return not_found(fmt::format("the journal has no tick from {} on", from.count));
  return clip;
}

Response read_rulings(const journal::fs::path& room, Tick from) {
  v1::Marks rulings;
  journal::Reader reader(room);
  reader.seek_checkpoint(from - Tick{1});
  for (auto item = reader.next(); item && rulings.marks_size() < most_rulings;
       item = reader.next()) {
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || entry->results.tick < from) continue;
    for (std::uint64_t sequence = entry->results.first - 1;
         const journal::Note& note : entry->results.notes) {
      ++sequence;
      const auto* judged = std::get_if<journal::Judged>(&note);
      if (judged == nullptr || rulings.marks_size() == most_rulings) continue;
      v1::Mark& mark = *rulings.add_marks();
      mark.set_kind(review::violation_in(*judged) ? "violation" : "ruling");
      mark.set_tick(wire::number(entry->results.tick));
      mark.set_result(sequence);
      mark.set_words(review::headline_of(*judged));
    }
  }
  return rulings.SerializeAsString();
}

Response map_of_game(const Game& game) {
  return game.map ? Response(std::string(game.map->bytes()))
                  : not_found("that room's game has no map");
}

Response read_map(const journal::fs::path& room, Tick tick) {
  // A patch can change it.
  journal::Replay replay(false);
  journal::Reader reader(room);
  reader.seek_checkpoint(tick - Tick{1});
  if (const auto header = reader.next()) replay.take(*header);
  return replay.game() ? map_of_game(*replay.game()) : not_found("that room's game cannot be read");
}

}  // namespace riposte::viewer
