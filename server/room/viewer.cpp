#include "room/viewer.hpp"

#include <algorithm>

#include "riposte/v1/session.pb.h"
#include "room/limits.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/snapshot.hpp"

namespace riposte {
namespace {

/// Memory that is reused from one client's update to the next.
struct Scratch {
  std::vector<EntityId> near;
  std::vector<const Notice*> notices;
  v1::Update update;
  std::string events;
};

Scratch& scratch() {
  thread_local Scratch memory;
  return memory;
}

bool holds(std::span<const EntityView> view, EntityId id) {
  return std::ranges::binary_search(view, id, {}, &EntityView::id);
}

bool within(Length range, Position a, Position b) {
  const auto squared = [](std::int64_t value) { return value * value; };
  return squared((a.x - b.x).count) + squared((a.z - b.z).count) <= squared(range.count);
}

}  // namespace

bool Viewer::sees(EntityId id) const { return holds(view_, id); }

void Viewer::look(const Frame& frame, EntityId self) {
  baseline_.swap(view_);
  view_.clear();
  const EntityView* eye = frame.find(self);
  if (eye == nullptr) return;
  const Game& game = frame.world().game();
  frame.world().list_near(eye->pose.at, game.view_range + game.view_hysteresis, scratch().near);
  for (const EntityId id : scratch().near) {
    const EntityView& entity = *frame.find(id);
    if (within(game.view_range, eye->pose.at, entity.pose.at) || holds(baseline_, id))
      view_.push_back(entity);
  }
}

std::uint32_t Viewer::append_events(const Frame& frame, EntityId self, std::string& out) const {
  std::uint32_t hits_left_out = 0;
  std::size_t bystander_bytes = 0;
  frame.list_notices(view_, scratch().notices);
  for (const Notice* notice : scratch().notices) {
    const bool own = notice->subject == self || notice->other == self;
    if (!own && notice->audience == Audience::nobody) continue;
    if (!own && notice->audience == Audience::onlookers_if_room) {
      bystander_bytes += frame.bytes_of(*notice).size();
      if (bystander_bytes > max_bystander_bytes) {
        hits_left_out += std::holds_alternative<Hit>(*notice->event) ? 1U : 0U;
        continue;
      }
    }
    const EntityId unseen = !sees(notice->subject) ? notice->subject : notice->other;
    if (unseen == EntityId::none || sees(unseen)) {
      out += frame.bytes_of(*notice);
    } else {
      append_event(out, without(unseen, *notice->event));
    }
  }
  return hits_left_out;
}

void Viewer::update(const Frame& frame, EntityId self, std::uint64_t last_input,
                    std::span<const CommandRefused> refusals, std::string& out) {
  look(frame, self);
  v1::Update& update = scratch().update;
  v1::Snapshot& snapshot = *update.mutable_snapshot();
  wire::encode_changes(baseline_, view_, snapshot);
  snapshot.set_baseline(wire::number(std::exchange(tick_, frame.world().tick())));
  for (v1::Entity& entity : *snapshot.mutable_entered()) {
    entity.set_name(std::string(frame.name_of(EntityId{entity.condition().entity()})));
  }

  std::string& events = scratch().events;
  events.clear();
  for (const CommandRefused& refusal : refusals) append_event(events, refusal);
  update.set_hits_left_out(append_events(frame, self, events));
  update.set_tick(wire::number(tick_));
  update.set_last_input(last_input);

  // A message's fields can come in any order, so the events' bytes simply follow the rest.
  const std::size_t size = update.ByteSizeLong() + events.size();
  std::string header;
  wire::append_field_header(header, v1::ServerMessage::kUpdateFieldNumber, size);
  wire::append_varint(out, header.size() + size);
  out += header;
  update.AppendToString(&out);
  out += events;
}

}  // namespace riposte
