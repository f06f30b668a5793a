#include "arena/recording.hpp"

#include <fmt/format.h>

#include "game_file/id_names.hpp"
#include "riposte/viewer/v1/viewer.pb.h"
#include "session/spectators.hpp"
#include "tools/review/account.hpp"
#include "tools/review/heights.hpp"
#include "tools/review/side_view.hpp"
#include "wire/geometry.hpp"

namespace riposte::viewer {
namespace {

constexpr std::int64_t timeline_parts = 240;
constexpr int most_violations = 10'000;
constexpr int most_faults = 20;
constexpr std::int64_t clip_seconds = 10;
constexpr std::size_t most_clip_bytes = std::size_t{16} << 20U;

auto not_found(std::string text) {
  return tl::unexpected(Problem{"not_found", "", std::move(text)});
}

void note_violations(const journal::Results& results, v1::Timeline& timeline) {
  for (const Event& event : results.events) {
    const auto* violation = std::get_if<Violation>(&event);
    if (violation == nullptr) continue;
    if (timeline.violations_size() == most_violations) {
      timeline.set_violations_left_out(timeline.violations_left_out() + 1);
      continue;
    }
    v1::Violation& mark = *timeline.add_violations();
    mark.set_tick(wire::number(results.tick));
    mark.set_entity(wire::number(violation->entity));
    mark.set_player(std::string(results.player_of(violation->entity)));
    mark.set_offence(std::string(name_of(violation->offence)));
  }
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

bool is_cited(const Event& event, const VerdictRef& citation) {
  const CastId* cast = journal::cast_of(event);
  if (cast == nullptr || cast->skill != citation.skill ||
      (citation.caster != EntityId::none && cast->caster != citation.caster) ||
      (citation.sequence != 0 && cast->sequence != citation.sequence))
    return false;
  if (citation.victim == EntityId::none) return std::holds_alternative<CastRefused>(event);
  const auto* hit = std::get_if<Hit>(&event);
  return hit != nullptr && hit->victim == citation.victim;
}

tl::expected<review::Recorded, std::string> find_cited(const journal::fs::path& room,
                                                       const VerdictRef& citation) {
  std::optional<review::Recorded> found;
  journal::Reader reader(room);
  reader.seek_checkpoint(citation.tick - Tick{1});
  for (auto item = reader.next(); item && !found && reader.mark().tick <= citation.tick;
       item = reader.next()) {
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || entry->results.tick != citation.tick) continue;
    entry->results.for_each([&](std::uint64_t sequence, const auto& result) {
      if constexpr (std::is_same_v<decltype(result), const Event&>) {
        if (!found && is_cited(result, citation))
          found = {room, sequence, citation.tick, entry->results.time, result};
      }
    });
  }
  if (found) return *found;
  return tl::unexpected(
      fmt::format("the journal has no such verdict on tick {}", citation.tick.count));
}

void describe(const review::Case& found, const Evidence& strike, v1::Strike& out) {
  out.set_range(!strike.strike);
  out.set_rewound_ms((in_ticks({strike.tick}) - in_ticks(strike.seen)) * 1000 /
                     found.game->tick_rate);
  for (const Area& area : strike.areas) wire::encode(area, *out.add_areas());
  for (const Nearby& nearby : strike.nearby) {
    v1::Nearby& near = *out.add_nearby();
    near.set_label(review::label_in(found, nearby.entity));
    near.set_finding(std::string(name_of(nearby.finding)));
    near.set_words(review::words_for(found, nearby, strike));
    wire::encode(nearby.seen, *near.mutable_seen());
    wire::encode(nearby.now, *near.mutable_now());
    if (const auto impact = review::impact_on(found, nearby, strike))
      wire::encode(*impact, *near.mutable_impact());
  }
}

void describe(review::Spot spot, v1::SideView::Spot& out) {
  out.set_x(spot.x * 1000);
  out.set_z(spot.z * 1000);
}

void describe(const review::Ring& ring, v1::SideView::Outline& out) {
  for (const review::Spot spot : ring) describe(spot, *out.add_spots());
}

void describe(const review::Case& found, const review::SideView& view, v1::SideView& out) {
  out.set_label(review::label_in(found, view.target));
  out.set_finding(std::string(name_of(view.finding)));
  describe({view.extent.least, view.extent.most}, *out.mutable_extent());
  for (const review::Ring& area : view.areas) describe(area, *out.add_areas());
  if (view.caster) describe(*view.caster, *out.mutable_caster());
  describe(view.seen, *out.mutable_seen());
  describe(view.now, *out.mutable_now());
  for (const review::Ring& wall : view.walls) describe(wall, *out.add_walls());
  for (const review::Ring& line : view.solids) describe(line, *out.add_solids());
  for (const review::Ring& line : view.floors) describe(line, *out.add_floors());
  if (view.sight) describe(*view.sight, *out.mutable_sight());
  if (view.impact) describe(*view.impact, *out.mutable_impact());
}

}  // namespace

Found read_timeline(const journal::fs::path& room) {
  v1::Timeline timeline;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> hits;  // By tick.
  journal::Replay opening;
  journal::Reader reader(room);
  while (const auto item = reader.next()) {
    if (!opening.world()) opening.take(*item);
    if (const auto* fault = std::get_if<journal::Fault>(&*item);
        fault != nullptr && fault->kind != journal::Fault::Kind::torn &&
        timeline.faults_size() < most_faults)
      timeline.add_faults(fault->text);
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || !entry->inputs || !opening.world()) continue;
    timeline.set_last(wire::number(entry->results.tick));
    if (timeline.first() == 0) timeline.set_first(timeline.last());
    note_violations(entry->results, timeline);
    const auto count = std::ranges::count_if(entry->results.events, [](const Event& event) {
      return std::holds_alternative<Hit>(event);
    });
    if (count > 0) hits.emplace_back(timeline.last(), count);
  }
  const std::optional<World>& world = opening.world();
  if (!world || timeline.first() == 0)
    return not_found("that room has no tick that can be run again" +
                     (timeline.faults().empty() ? "" : ": " + timeline.faults(0)));
  wire::encode(world->grid_cell(), *timeline.mutable_cell());
  timeline.mutable_hits()->Resize(timeline_parts, 0);
  const std::uint64_t length = timeline.last() - timeline.first() + 1;
  for (const auto& [tick, count] : hits) {
    const std::uint64_t part = (tick - timeline.first()) * timeline_parts / length;
    if (part < timeline_parts) timeline.mutable_hits()->at(static_cast<int>(part)) += count;
  }
  return timeline.SerializeAsString();
}

Found read_clip(const journal::fs::path& room, Tick from) {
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

Found map_of_game(const Game& game) {
  return game.map ? Found(std::string(game.map->bytes()))
                  : not_found("that room's game has no map");
}

Found read_map(const journal::fs::path& room) {
  journal::Replay replay(false);
  if (const auto header = journal::read_header(room)) replay.take(*header);
  return replay.game() ? map_of_game(*replay.game()) : not_found("that room's game cannot be read");
}

Found read_case(const journal::fs::path& room, const VerdictRef& citation) {
  const auto found = find_cited(room, citation).and_then([](const review::Recorded& subject) {
    return review::build_case(subject, [](const journal::Item&) {});
  });
  if (!found) return not_found(found.error());
  v1::Case out;
  out.set_headline(review::headline_of(*found));
  out.set_account(review::account_of(*found));
  out.set_tick(wire::number(citation.tick));
  if (const auto caster = found->caster) wire::encode(*caster, *out.mutable_caster());
  out.set_caster_label(review::label_in(*found, journal::cast_of(found->subject.event)->caster));
  for (const Evidence& strike : found->strikes) describe(*found, strike, *out.add_strikes());
  for (const Wall& wall : found->walls) wire::encode(wall, *out.add_walls());
  if (found->game->map) out.mutable_map()->set_hash(found->game->map->hash());
  out.set_ceiling(review::ceiling_of(*found).count);
  if (const auto side = review::side_view_of(*found)) describe(*found, *side, *out.mutable_side());
  out.set_verified(found->replayed && !found->difference);
  if (const auto rewind = found->rewind)
    out.set_round_trip_ms(static_cast<std::uint32_t>(rewind->round_trip.count()));
  return out.SerializeAsString();
}

}  // namespace riposte::viewer
