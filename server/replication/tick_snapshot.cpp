#include "replication/tick_snapshot.hpp"

#include <algorithm>

#include "riposte/v1/session.pb.h"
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

}  // namespace

void TickSnapshot::capture(const World& world, const Events& events, const PlayerNames& names,
                           const PropertyStore& property_store) {
  const Game& game = world.game();
  world_ = &world;
  property_store_ = &property_store;
  names_ = &names;
  if (archetypes_reaches_.empty()) archetypes_reaches_ = reaches_in(game);
  ticks_of_delay_ = game.interpolation_delay * game.tick_rate / std::chrono::seconds(1);

  entities_.update(world);
  poses_.add(entities_);
  const std::size_t slots = entities_.ids().size();
  stamps_.resize(slots);
  conditions_.resize(slots);
  reaches_.resize(slots);
  for (const Publication::Dirty dirty : entities_.dirty()) take_in(dirty);
  anchors_.update(entities_, game);
  events_.fill(events, entities_);
}

void TickSnapshot::take_in(Publication::Dirty dirty) {
  using Change = Publication::Change;
  const auto [slot, change] = dirty;
  ChangeStamps& stamps = stamps_[slot];
  stamps.kit = number();
  if (change >= Change::health) stamps.health = number();
  if (change >= Change::condition) stamps.condition = number();
  if (change == Change::entity) stamps.entity = last_arrival_ = number();
  const EntityId id = entities_.ids()[slot];
  if (change == Change::kit || id == EntityId::none) return;

  static thread_local v1::Condition message;
  message.Clear();
  wire::encode(id, entities_.condition(slot), message);
  message.SerializeToString(&conditions_[slot]);
  reaches_[slot] = archetypes_reaches_[wire::number(entities_.archetype(slot))];
}

void TickSnapshot::capture_walls(const World& world) {
  v1::Update update;
  v1::Update::Walls& walls = *update.mutable_walls();
  for (const Wall& wall : world.named_walls()) wire::encode(wall, *walls.add_walls());
  if (walls_version_ == 0 && walls.walls().empty()) return;
  const std::string before = std::exchange(walls_, update.SerializeAsString());
  if (before != walls_) ++walls_version_;
}

std::string_view TickSnapshot::name_of(EntityId id) const {
  const auto found = names_->find(id);
  return found == names_->end() ? std::string_view() : found->second;
}

}  // namespace riposte
