#include "room/viewer.hpp"

#include <algorithm>

#include "riposte/v1/session.pb.h"
#include "room/limits.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/hazards.hpp"
#include "wire/kit.hpp"
#include "wire/snapshot.hpp"

namespace riposte {
namespace {

/// Memory that is reused from one client's update to the next.
struct Scratch {
  Sight sight;
  std::vector<std::pair<HazardId, Pose>> hazards;
  Kit kit;
  std::vector<const Notice*> notices;
  std::vector<std::pair<EntityId, std::uint64_t>> properties;
};

Scratch& scratch() {
  static thread_local Scratch memory;
  return memory;
}

bool holds(std::span<const EntityView> view, EntityId id) {
  return std::ranges::binary_search(view, id, {}, &EntityView::id);
}

}  // namespace

bool Viewer::sees(EntityId id) const { return holds(view_, id); }

const Sight& Viewer::look(const Frame& frame, EntityId self) {
  const Sight& sight = frame.sight_of(self, scratch().sight);
  baseline_.swap(view_);
  view_.clear();
  for (const auto [id, fringe] : sight.entities) {
    if (!fringe || holds(baseline_, id)) view_.push_back(*frame.find(id));
  }
  return sight;
}

void Viewer::encode_hazards(const Sight& sight, v1::Snapshot& snapshot) {
  std::vector<std::pair<HazardId, Pose>>& now = scratch().hazards;
  now.clear();
  auto old = hazards_.begin();
  for (const HazardView* hazard : sight.hazards) {
    for (; old != hazards_.end() && old->first < hazard->id; ++old)
      snapshot.add_hazards_left(wire::number(old->first));
    const Pose pose = now.emplace_back(hazard->id, Pose{hazard->area.at, hazard->area.yaw}).second;
    if (old == hazards_.end() || old->first != hazard->id) {
      v1::Hazard& entered = *snapshot.add_hazards_entered();
      wire::encode(*hazard, entered);
      if (!sees(hazard->caster)) entered.clear_caster();
    } else if (old++->second != pose) {
      v1::HazardMove& move = *snapshot.add_hazards_moved();
      move.set_id(wire::number(hazard->id));
      wire::encode(pose, *move.mutable_pose());
    }
  }
  for (; old != hazards_.end(); ++old) snapshot.add_hazards_left(wire::number(old->first));
  hazards_ = now;
}

std::uint32_t Viewer::append_events(const Frame& frame, EntityId self, std::string& out,
                                    std::string& kept) const {
  std::uint32_t hits_left_out = 0;
  std::size_t bystander_bytes = 0;
  frame.list_notices(view_, scratch().notices);
  for (const Notice* notice : scratch().notices) {
    const bool own = notice->subject == self || notice->other == self;
    if (notice->subject != self && notice->audience == Audience::nobody) continue;
    if (!own && notice->audience == Audience::onlookers_if_room) {
      bystander_bytes += frame.bytes_of(*notice).size();
      if (bystander_bytes > max_bystander_bytes) {
        hits_left_out += std::holds_alternative<Hit>(*notice->event) ? 1U : 0U;
        continue;
      }
    }
    // A contact's exit can name one that has only just left the view.
    const bool parting = std::holds_alternative<Contact>(*notice->event);
    const auto known = [&](EntityId id) {
      return id == EntityId::none || sees(id) || (parting && holds(baseline_, id));
    };
    const std::size_t start = out.size();
    if (known(notice->subject) && known(notice->other) &&
        std::ranges::all_of(notice->more, known)) {
      out += frame.bytes_of(*notice);
    } else {
      append_event(out, as_known(*notice->event, known));
    }
    if (own || notice->audience == Audience::onlookers) kept.append(out, start);
  }
  return hits_left_out;
}

void Viewer::encode_properties(const Frame& frame, EntityId self, v1::Snapshot& snapshot) {
  snapshot.clear_properties();
  const EntityView* own = frame.find(self);
  if (own == nullptr || frame.billboard().empty()) return;
  std::vector<std::pair<EntityId, std::uint64_t>>& now = scratch().properties;
  now.clear();
  auto old = properties_.begin();
  for (const EntityView& entity : view_) {
    journal::Circle circle = journal::Circle::everyone;
    if (entity.team == own->team && own->team != TeamId::none) circle = journal::Circle::team;
    if (entity.id == self) circle = journal::Circle::owner;
    const std::uint64_t version = frame.billboard().version(entity.id, circle);
    while (old != properties_.end() && old->first < entity.id) ++old;
    if (version != (old != properties_.end() && old->first == entity.id ? old->second : 0))
      frame.billboard().encode(entity.id, circle, *snapshot.add_properties());
    if (version != 0) now.emplace_back(entity.id, version);
  }
  properties_ = now;
}

void Viewer::encode(const Frame& frame, const Sight& sight, EntityId self, v1::Update& update,
                    std::string& fields) {
  v1::Snapshot& snapshot = *update.mutable_snapshot();
  wire::encode_changes(baseline_, view_, snapshot);
  encode_hazards(sight, snapshot);
  encode_properties(frame, self, snapshot);
  snapshot.set_baseline(wire::number(std::exchange(tick_, frame.world().tick())));
  for (v1::Entity& entity : *snapshot.mutable_entered())
    entity.set_name(std::string(frame.name_of(EntityId{entity.condition().entity()})));
  update.set_tick(wire::number(tick_));
  if (std::exchange(walls_version_, frame.walls_version()) != frame.walls_version())
    fields += frame.walls();

  update.clear_kit();
  frame.world().read_kit(self, scratch().kit);
  if (scratch().kit != kit_) wire::encode(kit_ = scratch().kit, *update.mutable_kit());
}

}  // namespace riposte
