#include "replication/tick_snapshot.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/match.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/events.hpp"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/snapshot.hpp"

namespace riposte {
namespace {

/// Covers bodies' widths, and a moment's walk.
constexpr Length margin_of_reach{3000};

std::vector<Length> reaches_in(const Game& game) {
  std::vector<Length> reaches;
  for (const Archetype& archetype : game.archetypes) {
    Length& reach = reaches.emplace_back();
    for (const KnownSkill known : archetype.skills)
      reach = std::max(reach, outline_of(game[known.skill], game).reach);
    reach += margin_of_reach;
  }
  return reaches;
}

EncodedEvent encoded_event_of(const Event& event) {
  using enum Audience;
  return match(
      event,
      [](const CastStarted& e) {
        return EncodedEvent{.audience = onlookers_if_room,
                            .abridged = true,
                            .subject = e.cast.caster,
                            .other = e.target};
      },
      [](const CastRefused& e) {
        return EncodedEvent{.audience = nobody, .subject = e.cast.caster};
      },
      [](const CastInterrupted& e) {
        return EncodedEvent{.audience = onlookers_if_room, .subject = e.cast.caster};
      },
      [](const Hit& e) {
        return EncodedEvent{.audience = onlookers_if_room,
                            .is_hit = true,
                            .for_other = true,
                            .subject = e.victim,
                            .other = e.cast.caster};
      },
      [](const Died& e) {
        return EncodedEvent{.audience = onlookers,
                            .for_other = true,
                            .subject = e.entity,
                            .other = e.killer,
                            .more = e.assists};
      },
      [](const Respawned& e) { return EncodedEvent{.audience = onlookers, .subject = e.entity}; },
      [](const Contact& e) {
        return EncodedEvent{.audience = nobody, .subject = e.own.entity, .other = e.other.entity};
      },
      [](const HitJudged& e) { return EncodedEvent{.audience = nobody, .subject = e.cast.caster}; },
      [](const Flagged& e) {
        return EncodedEvent{.audience = nobody,
                            .subject = e.alarm == Alarm::warn ? e.entity : EntityId::none};
      },
      [](const StatusChanged& e) { return EncodedEvent{.audience = nobody, .subject = e.entity}; },
      [](const LimitReached& e) {
        return EncodedEvent{.audience = nobody, .subject = e.cast.caster};
      },
      [](const auto&) { return EncodedEvent{.audience = nobody}; });
}

}  // namespace

void TickSnapshot::capture(const World& world, const Events& events, const PlayerNames& names,
                           const PropertyStore& property_store) {
  world_ = &world;
  property_store_ = &property_store;
  names_ = &names;
  if (archetypes_reaches_.empty()) archetypes_reaches_ = reaches_in(world.game());
  capture_entities();
  world.list(hazards_);
  capture_events(events);
  if (world.game().shared_vision) capture_team_sights();
}

void TickSnapshot::capture_entities() {
  entities_.swap(entities_before_);
  conditions_.swap(conditions_before_);
  world_->list(entities_);
  conditions_.resize(entities_.size());
  guesses_.resize(std::bit_ceil(2 * entities_.size()));
  static thread_local v1::Condition message;
  std::size_t before = 0;
  for (std::size_t place = 0; place < entities_.size(); ++place) {
    const EntityView& entity = entities_[place];
    EncodedCondition& encoded_condition = conditions_[place];
    guesses_[wire::number(entity.id) & (guesses_.size() - 1)] = static_cast<std::uint32_t>(place);
    while (before < entities_before_.size() && entities_before_[before].id < entity.id) ++before;
    if (before < entities_before_.size() && entities_before_[before].id == entity.id) {
      std::swap(encoded_condition, conditions_before_[before]);
      Condition& was = entities_before_[before];
      if (was == entity) continue;
      was.health = entity.health;
      encoded_condition.changes_of_health =
          was == entity ? encoded_condition.changes_of_health + 1 : 0;
    }
    ++encoded_condition.version;
    message.Clear();
    wire::encode(entity.id, entity, message);
    message.SerializeToString(&encoded_condition.condition);
  }
  known_.clear();
  reaches_.clear();
  for (const EntityView& entity : entities_) {
    known_.push_back({entity.id, entity.pose, conditions_[known_.size()].version});
    reaches_.push_back(archetypes_reaches_[wire::number(entity.archetype)]);
  }
}

void TickSnapshot::capture_walls(const World& world) {
  v1::Update update;
  v1::Update::Walls& walls = *update.mutable_walls();
  for (const Wall& wall : world.named_walls()) wire::encode(wall, *walls.add_walls());
  if (walls_version_ == 0 && walls.walls().empty()) return;
  const std::string before = std::exchange(walls_, update.SerializeAsString());
  if (before != walls_) ++walls_version_;
}

void TickSnapshot::capture_team_sights() {
  team_sights_.resize(world_->game().teams.size());
  std::vector<EntityId> eyes;
  for (std::uint32_t i = 0; i < team_sights_.size(); ++i) {
    EntityId member = EntityId::none;
    eyes.clear();
    for (const EntityView& entity : entities_) {
      if (entity.team != TeamId{i + 1}) continue;
      member = entity.id;
      if (entity.health > Health{}) eyes.push_back(entity.id);
    }
    look(member, TeamId{i + 1}, eyes, team_sights_[i]);
  }
}

void TickSnapshot::look(EntityId observer, TeamId team, std::span<const EntityId> eyes,
                        Sight& sight) const {
  world_->look(observer, sight.entities);
  sight.hazards.clear();
  for (const HazardView& hazard : hazards_) {
    const bool ours = team != TeamId::none && hazard.team == team;
    if (ours || hazard.caster == observer || world_->in_sight(hazard, eyes))
      sight.hazards.push_back(&hazard);
  }
}

const Sight& TickSnapshot::sight_of(EntityId observer, Sight& storage) const {
  if (observer == EntityId::none) {
    storage = {};
    for (const EntityView& entity : entities_) storage.entities.push_back({entity.id});
    for (const HazardView& hazard : hazards_) storage.hazards.push_back(&hazard);
    return storage;
  }
  const EntityView* entity = team_sights_.empty() ? nullptr : find(observer);
  if (entity != nullptr && entity->team != TeamId::none)
    return team_sights_[static_cast<std::size_t>(entity->team) - 1];
  look(observer, TeamId::none, {&observer, 1}, storage);
  return storage;
}

void TickSnapshot::capture_events(const Events& events) {
  encoded_events_.clear();
  bytes_.clear();
  for (const Event& event : events) {
    EncodedEvent encoded = encoded_event_of(event);
    if (encoded.subject == EntityId::none) continue;
    encoded.event = &event;
    encoded.begin = bytes_.size();
    wire::append_event(bytes_, encoded.abridged ? abridged(event) : event);
    encoded.end = bytes_.size();
    encoded_events_.push_back(encoded);
  }

  index_events();
}

/// A counting sort.
void TickSnapshot::index_events() {
  starts_.assign((entities_.size() * 3) + 2, 0);
  hits_on_.assign(entities_.size(), 0);
  static thread_local std::vector<std::pair<std::size_t, const EncodedEvent*>> entries;
  entries.clear();
  for_onlookers_.clear();
  for (const EncodedEvent& encoded : encoded_events_) {
    if (encoded.audience == Audience::onlookers) for_onlookers_.push_back(&encoded);
    const auto file = [&](EntityId id, Audience audience) {
      const EntityView* entity = id == EntityId::none ? nullptr : find(id);
      if (entity == nullptr) return;
      const auto place = static_cast<std::uint32_t>(entity - entities_.data());
      ++starts_[entries.emplace_back(slot_of(place, audience), &encoded).first + 2];
    };
    file(encoded.subject, encoded.audience);
    if (encoded.audience != Audience::nobody)
      file(encoded.other, encoded.for_other ? encoded.audience : Audience::nobody);
    for (const EntityId other : encoded.more) file(other, encoded.audience);
    if (encoded.is_hit && find(encoded.subject) != nullptr) ++hits_on_[place_of(encoded.subject)];
  }
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  filed_.resize(entries.size());
  for (const auto& [slot, encoded] : entries) filed_[starts_[slot + 1]++] = encoded;
}

std::uint32_t TickSnapshot::search(EntityId id) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(entities_, id, {}, &EntityView::id) -
                                    entities_.begin());
}

const EntityView* TickSnapshot::find(EntityId id) const {
  const std::uint32_t place = place_of(id);
  return place < entities_.size() && entities_[place].id == id ? &entities_[place] : nullptr;
}

std::string_view TickSnapshot::name_of(EntityId id) const {
  const auto found = names_->find(id);
  return found == names_->end() ? std::string_view() : found->second;
}

void append_message(std::string& out, std::string_view data) {
  v1::Event message;
  message.set_message(std::string(data));
  wire::append_message(out, v1::Update::kEventsFieldNumber, message);
}

Event abridged(Event event) {
  if (auto* started = std::get_if<CastStarted>(&event)) {
    started->claimed.reset();
    started->used = {};
  }
  return event;
}

Event as_known(Event event, const std::function<bool(EntityId)>& known) {
  // Returns whether it was hidden.
  const auto hide = [&](EntityId& id) {
    return !known(id) && std::exchange(id, EntityId::none) != EntityId::none;
  };
  match(
      event,
      [&](CastStarted& started) {
        if (hide(started.target)) started.aim.at = {};  // That is where the unit stands.
      },
      [&](Hit& hit) {
        if (hide(hit.victim)) hit.health = {};
        if (hide(hit.cast.caster)) hit.cast.sequence = 0;
      },
      [&](Died& died) {
        hide(died.entity);
        hide(died.killer);
        std::erase_if(died.assists, std::not_fn(known));
      },
      [&](Contact& contact) {
        if (hide(contact.other.entity)) contact.other.index = UINT32_MAX;
      },
      [](auto&) {});
  return event;
}

}  // namespace riposte
