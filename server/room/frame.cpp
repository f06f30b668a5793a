#include "room/frame.hpp"

#include <algorithm>

#include "common/match.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/events.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

Notice notice_of(const Event& event) {
  using enum Audience;
  return match(
      event,
      [](const CastStarted& e) {
        return Notice{.audience = onlookers_if_room, .subject = e.cast.caster, .other = e.target};
      },
      [](const CastRefused& e) { return Notice{.audience = nobody, .subject = e.cast.caster}; },
      [](const CastInterrupted& e) {
        return Notice{.audience = onlookers_if_room, .subject = e.cast.caster};
      },
      [](const Hit& e) {
        return Notice{.audience = onlookers_if_room,
                      .subject = e.victim,
                      .other = e.cast.caster,
                      .for_other = true};
      },
      [](const Died& e) {
        return Notice{
            .audience = onlookers, .subject = e.entity, .other = e.killer, .for_other = true};
      },
      [](const Respawned& e) { return Notice{.audience = onlookers, .subject = e.entity}; },
      [](const Contact& e) { return Notice{.audience = nobody, .subject = e.own.entity}; },
      [](const auto&) { return Notice{}; });
}

}  // namespace

void Frame::capture(const World& world, const Events& events, const PlayerNames& names) {
  world_ = &world;
  names_ = &names;
  world.list(entities_);
  notices_.clear();
  bytes_.clear();
  for (const Event& event : events) {
    Notice notice = notice_of(event);
    if (notice.subject == EntityId::none) continue;
    notice.event = &event;
    notice.begin = bytes_.size();
    append_event(bytes_, event);
    notice.end = bytes_.size();
    notices_.push_back(notice);
  }

  by_entity_.clear();
  for (const Notice& notice : notices_) {
    by_entity_.emplace_back(notice.subject, &notice);
    if (notice.for_other) by_entity_.emplace_back(notice.other, &notice);
  }
  std::ranges::sort(by_entity_);
}

const EntityView* Frame::find(EntityId id) const {
  const auto found = std::ranges::lower_bound(entities_, id, {}, &EntityView::id);
  return found != entities_.end() && found->id == id ? &*found : nullptr;
}

std::string_view Frame::name_of(EntityId id) const {
  const auto found = names_->find(id);
  return found == names_->end() ? std::string_view() : found->second;
}

void Frame::list_notices(std::span<const EntityView> seen,
                         std::vector<const Notice*>& notices) const {
  notices.clear();
  auto next = by_entity_.begin();
  for (const EntityView& entity : seen) {
    next = std::ranges::lower_bound(next, by_entity_.end(), entity.id, {},
                                    [](const auto& entry) { return entry.first; });
    for (; next != by_entity_.end() && next->first == entity.id; ++next)
      notices.push_back(next->second);
  }
  std::ranges::sort(notices);
  notices.erase(std::ranges::unique(notices).begin(), notices.end());
}

void append_event(std::string& out, const Event& event) {
  static thread_local v1::Event message;
  wire::encode(event, message);
  wire::append_field_header(out, v1::Update::kEventsFieldNumber, message.ByteSizeLong());
  message.AppendToString(&out);
}

Event without(EntityId unseen, Event event) {
  const auto hide = [&](EntityId& id) {
    if (id == unseen) id = EntityId::none;
  };
  match(
      event,
      [&](CastStarted& started) {
        // A unit's pose is where the areas stand.
        if (started.target == unseen) started.aim.at = {};
        hide(started.target);
      },
      [&](Hit& hit) {
        if (hit.victim == unseen) hit.health = {};
        if (hit.cast.caster == unseen) hit.cast.sequence = 0;
        hide(hit.victim);
        hide(hit.cast.caster);
      },
      [&](Died& died) {
        hide(died.entity);
        hide(died.killer);
      },
      [](auto&) {});
  return event;
}

}  // namespace riposte
