#include "arena/evidence.hpp"

#include <fmt/format.h>

#include "game_file/id_names.hpp"
#include "riposte/viewer/v1/viewer.pb.h"
#include "tools/review/account.hpp"
#include "tools/review/findings.hpp"
#include "tools/review/heights.hpp"
#include "tools/review/side_view.hpp"
#include "wire/geometry.hpp"

namespace riposte::viewer {
namespace {

bool is_cited(const Event& event, const VerdictRef& citation) {
  if (citation.death) {
    const auto* died = std::get_if<Died>(&event);
    return died != nullptr && died->entity == citation.victim;
  }
  const CastId* cast = journal::cast_of(event);
  if (cast == nullptr || cast->skill != citation.skill ||
      (citation.caster != EntityId::none && cast->caster != citation.caster) ||
      (citation.sequence != 0 && cast->sequence != citation.sequence))
    return false;
  if (citation.victim == EntityId::none) return std::holds_alternative<CastRefused>(event);
  const auto* hit = std::get_if<Hit>(&event);
  return hit != nullptr && hit->victim == citation.victim && hit->damage == citation.damage;
}

/// The numbers of all the results that it fits.
std::vector<std::uint64_t> find_cited(const journal::fs::path& room, const VerdictRef& citation) {
  std::vector<std::uint64_t> found;
  journal::Reader reader(room);
  reader.seek_checkpoint(citation.tick - Tick{1});
  for (auto item = reader.next(); item && found.empty() && reader.mark().tick <= citation.tick;
       item = reader.next()) {
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || entry->results.tick != citation.tick) continue;
    entry->results.for_each([&](std::uint64_t sequence, const auto& result) {
      if constexpr (std::is_same_v<decltype(result), const Event&>) {
        if (is_cited(result, citation)) found.push_back(sequence);
      }
    });
  }
  return found;
}

void describe(const review::Explanation& found, const Evidence& strike, v1::Strike& out) {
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
    if (const auto claimed = found.claimed.find(nearby.entity); claimed != found.claimed.end())
      wire::encode(claimed->second, *near.mutable_claimed());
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

void describe(const review::Explanation& found, const review::SideView& view, v1::SideView& out) {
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

void describe(const review::Explanation& found, v1::Evidence& out) {
  out.set_result(found.subject.sequence);
  out.set_player(found.player);
  out.set_headline(review::headline_of(found));
  out.set_account(review::account_of(found));
  out.set_tick(wire::number(found.subject.tick));
  if (const auto caster = found.caster) wire::encode(*caster, *out.mutable_caster());
  out.set_caster_label(review::label_in(found, journal::cast_of(found.subject.event)->caster));
  for (const Evidence& strike : found.strikes) describe(found, strike, *out.add_strikes());
  for (const Wall& wall : found.walls) wire::encode(wall, *out.add_walls());
  if (found.game->map) out.mutable_map()->set_hash(found.game->map->hash());
  out.set_ceiling(review::ceiling_of(found).count);
  if (const auto side = review::side_view_of(found)) describe(found, *side, *out.mutable_side());
  out.set_verified(found.replayed && !found.difference);
  if (const auto rewind = found.rewind)
    out.set_round_trip_ms(static_cast<std::uint32_t>(rewind->round_trip.count()));
}

void describe(const review::Sheet& sheet, v1::Evidence& out) {
  out.set_result(sheet.sequence);
  out.set_player(sheet.player);
  out.set_headline(sheet.headline);
  out.set_account(review::text_of(sheet));
  out.set_tick(wire::number(sheet.tick));
  out.set_verified(sheet.verified);
  out.set_svg(sheet.svg);
  add_facts(sheet.facts, out);
}

}  // namespace

Response read_evidence(const journal::fs::path& room, std::uint64_t result) {
  const auto found = review::findings_for(room, result, [](const journal::Item&) {});
  if (!found) return not_found(found.error());
  v1::Evidence out;
  std::visit([&](const auto& findings) { describe(findings, out); }, *found);
  return out.SerializeAsString();
}

Response read_evidence(const journal::fs::path& room, const VerdictRef& citation) {
  const std::vector<std::uint64_t> found = find_cited(room, citation);
  if (citation.earlier < found.size()) return read_evidence(room, found[citation.earlier]);
  return not_found(fmt::format("the journal has no such verdict on tick {}", citation.tick.count));
}

}  // namespace riposte::viewer
