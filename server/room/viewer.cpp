#include "room/viewer.hpp"

#include <algorithm>

#include "riposte/v1/session.pb.h"
#include "room/hazard_news.hpp"
#include "wire/events.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {
namespace {

/// Hazards can have whatever this leaves for each entity in sight.
constexpr std::size_t usual_entity_bytes = 16;

/// Memory that is reused from one client's update to the next.
struct Scratch {
  Sight sight;
  std::vector<Seen> seen_before;
  Kit kit;
  v1::Kit kit_message;
  std::vector<const Mention*> mentions;
  std::string unsent;
  Knowledge knowledge;
  wire::SnapshotWriter snapshot;
};

Scratch& scratch() {
  static thread_local Scratch memory;
  return memory;
}

/// A binary search with no branch to mispredict.
bool holds(std::span<const Seen> seen, EntityId id) {
  if (seen.empty()) return false;
  // One who sees everybody often has an unbroken run of ids.
  if (const std::uint64_t guess = wire::number(id) - wire::number(seen.front().id);
      guess < seen.size() && seen[guess].id == id)
    return true;
  std::size_t first = 0;
  for (std::size_t size = seen.size(); size > 1; size -= size / 2)
    first += seen[first + (size / 2)].id <= id ? size / 2 : 0;
  return seen[first].id == id;
}

}  // namespace

bool Viewer::sees(EntityId id) const { return holds(seen_, id); }

const Sight& Viewer::look(const Frame& frame) {
  const Sight& sight = frame.sight_of(self_, scratch().sight);
  std::vector<Seen>& seen_before = scratch().seen_before;
  seen_before.assign(seen_.begin(), seen_.end());
  seen_.resize(sight.entities.size());
  auto next = seen_.begin();
  auto before = seen_before.begin();
  for (const auto [id, fringe] : sight.entities) {
    while (before != seen_before.end() && before->id < id) ++before;
    const bool again = before != seen_before.end() && before->id == id;
    *next = {id, frame.place_of(id), again ? before++->waited : 0};
    next += again || !fringe ? 1 : 0;
  }
  seen_.erase(next, seen_.end());
  return sight;
}

std::uint32_t Viewer::list_mentions(const Frame& frame, std::size_t bytes,
                                    std::vector<const Mention*>& mentions) const {
  using enum Audience;
  mentions.clear();
  std::uint32_t hits = 0;
  std::size_t spent = 0;
  const Audience widest = self_ == EntityId::none ? nobody : onlookers_if_room;
  for (const auto [id, place, waited] : seen_) {
    if (!frame.has_mentions(place)) continue;
    hits += frame.hits_on(place);
    const Audience wanted = spent < bytes ? widest : onlookers;
    for (const Mention* mention :
         frame.mentions_of(place, onlookers, id == self_ ? nobody : wanted)) {
      // One that names two is met twice, and is paid for once.
      const bool optional = id != self_ && mention->audience != onlookers;
      if (optional && spent >= bytes) break;
      if (optional && mention->subject != id && sees(mention->subject)) continue;
      spent += optional ? frame.bytes_of(*mention).size() : 0;
      mentions.push_back(mention);
    }
  }
  return hits;
}

void Viewer::append_events(const Frame& frame, std::size_t bytes, std::string& out,
                           std::string& kept) const {
  const std::uint32_t hits = list_mentions(frame, bytes, scratch().mentions);
  wire::append_number(out, v1::Update::kHitsLeftOutFieldNumber,
                      hits - append_mentions(frame, scratch().mentions, out, kept));
}

void Viewer::keep_events(const Frame& frame, std::string& kept) const {
  std::vector<const Mention*>& mentions = scratch().mentions;
  mentions.clear();
  if (frame.find(self_) != nullptr) {
    const auto own =
        frame.mentions_of(frame.place_of(self_), Audience::onlookers, Audience::nobody);
    mentions.assign(own.begin(), own.end());
  }
  const auto in_sight = [this](EntityId id) { return sees(id); };
  for (const Mention* mention : frame.mentions_for_onlookers()) {
    if (sees(mention->subject) || sees(mention->other) ||
        std::ranges::any_of(mention->more, in_sight))
      mentions.push_back(mention);
  }
  scratch().seen_before.clear();
  scratch().unsent.clear();
  append_mentions(frame, mentions, scratch().unsent, kept);
}

std::uint32_t Viewer::append_mentions(const Frame& frame, std::vector<const Mention*>& mentions,
                                      std::string& out, std::string& kept) const {
  std::ranges::sort(mentions);
  mentions.erase(std::ranges::unique(mentions).begin(), mentions.end());
  const bool spectator = self_ == EntityId::none;
  std::uint32_t hits = 0;
  for (const Mention* mention : mentions) prefetch(mention);
  for (const Mention* mention : mentions)
    prefetch(std::to_address(frame.bytes_of(*mention).begin()));
  for (const Mention* mention : mentions) {
    const bool own = !spectator && (mention->subject == self_ || mention->other == self_);
    const bool must = own || mention->audience == Audience::onlookers;
    const bool sees_subject = mention->subject == self_ || sees(mention->subject);
    if (!sees_subject && !mention->for_other) continue;
    hits += sees_subject && mention->is_hit ? 1U : 0U;
    // A contact's exit can name one that has only just left the view.
    const auto known = [&](EntityId id) {
      return spectator || id == EntityId::none || id == self_ || sees(id) ||
             (std::holds_alternative<Contact>(*mention->event) && holds(scratch().seen_before, id));
    };
    const std::size_t start = out.size();
    if (mention->abridged && (spectator || mention->subject == self_)) {
      wire::append_event(out, as_known(*mention->event, known));
    } else if (sees_subject && known(mention->other) && std::ranges::all_of(mention->more, known)) {
      out += frame.bytes_of(*mention);
    } else {
      wire::append_event(out, as_known(abridged(*mention->event), known));
    }
    if (must) kept.append(out, start);
  }
  return hits;
}

void Viewer::append_kit(const Frame& frame, std::string& out) {
  frame.world().read_kit(self_, scratch().kit);
  if (scratch().kit != kit_) {
    kit_ = scratch().kit;
    ++kit_version_;
  }
  if (kit_version_ == sent_.baseline().kit_version) return;
  scratch().kit_message.Clear();
  wire::encode(kit_, scratch().kit_message);
  wire::append_message(out, v1::Update::kKitFieldNumber, scratch().kit_message);
}

void Viewer::append_changes(const Frame& frame, const Sight& sight, std::uint64_t parcel,
                            std::size_t bytes, std::string& out) {
  const Knowledge& baseline = sent_.baseline();
  Knowledge& next = scratch().knowledge;
  next.serial = sent_.latest().serial + 1;
  wire::append_number(out, v1::Update::kSerialFieldNumber, next.serial);
  wire::append_number(out, v1::Update::kTickFieldNumber, wire::number(frame.world().tick()));
  append_kit(frame, out);
  if (baseline.walls_version != frame.walls_version()) out += frame.walls();
  next.kit_version = kit_version_;
  next.walls_version = frame.walls_version();
  next.parcel = parcel;

  wire::SnapshotWriter& snapshot = scratch().snapshot;
  const EntityView* self = frame.find(self_);
  const std::size_t left = bytes - std::min(out.size(), bytes);
  const std::size_t for_hazards =
      std::max(left / 3, left - std::min(usual_entity_bytes * (seen_.size() + 4), left));
  write_hazard_news(
      sight.hazards, self != nullptr ? self->pose.at : Position{},
      [this](EntityId id) { return sees(id); }, baseline, for_hazards, snapshot.fields(), next);
  write_entity_news(frame, self, seen_, sent_,
                    left - std::min(snapshot.fields().size(), for_hazards), snapshot,
                    next.entities);
  snapshot.finish(baseline.serial, out);
  sent_.add(next);
}

}  // namespace riposte
