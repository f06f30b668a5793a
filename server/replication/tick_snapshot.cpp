#include "replication/tick_snapshot.hpp"

#include <algorithm>

#include "riposte/v1/session.pb.h"
#include "wire/geometry.hpp"
#include "wire/snapshot.hpp"
#include "wire/snapshot_writer.hpp"

namespace riposte {
namespace {

/// Covers bodies' widths, and a moment's walk.
constexpr Length margin_of_reach{3000};

std::vector<std::uint16_t> reaches_in(const Game& game) {
  std::vector<std::uint16_t> reaches;
  for (const Archetype& archetype : game.archetypes) {
    Length reach;
    for (const KnownSkill known : archetype.skills)
      reach = std::max(reach, outline_of(game[known.skill], game).reach);
    reaches.push_back(static_cast<std::uint16_t>(
        std::min((reach + margin_of_reach).count / RowMarks::unit_of_reach.count, UINT16_MAX)));
  }
  return reaches;
}

std::uint8_t older(std::uint8_t age) {
  return static_cast<std::uint8_t>(age + (age < RowMarks::oldest ? 1 : 0));
}

}  // namespace

void TickSnapshot::capture(const World& world, const Events& events, const PlayerNames& names,
                           const PropertyStore& property_store) {
  const Game& game = world.game();
  world_ = &world;
  property_store_ = &property_store;
  if (archetypes_reaches_.empty()) archetypes_reaches_ = reaches_in(game);
  ticks_of_delay_ = game.interpolation_delay * game.tick_rate / std::chrono::seconds(1);

  entities_.update(world);
  poses_.add(entities_);
  const std::size_t slots = entities_.ids().size();
  stamps_.resize(slots);
  conditions_.resize(slots);
  identities_.resize(slots);
  healths_.resize(slots);
  marks_.resize(slots);
  for (RowMarks& marks : marks_)
    marks = {older(marks.health_age), older(marks.condition_age), marks.reach};
  for (const Publication::Dirty dirty : entities_.dirty()) take_in(dirty, names);
  anchors_.update(entities_, game);
  events_.fill(events, entities_);
}

void TickSnapshot::take_in(Publication::Dirty dirty, const PlayerNames& names) {
  using Change = Publication::Change;
  const auto [slot, change] = dirty;
  stamps_[slot].kit = number();
  if (change >= Change::health) marks_[slot].health_age = 0;
  if (change >= Change::condition) marks_[slot].condition_age = 0;
  if (change == Change::entity) stamps_[slot].entity = last_arrival_ = number();
  const EntityId id = entities_.ids()[slot];
  if (change == Change::kit || id == EntityId::none) return;

  static thread_local v1::Condition message;
  message.Clear();
  wire::encode(id, entities_.condition(slot), message);
  message.SerializeToString(&conditions_[slot]);
  healths_[slot] = entities_.condition(slot).health;
  if (change != Change::entity) return;
  const ArchetypeId archetype = entities_.archetype(slot);
  const auto name = names.find(id);
  identities_[slot] =
      wire::encode_identity(archetype, name == names.end() ? std::string_view() : name->second);
  marks_[slot].reach = archetypes_reaches_[wire::number(archetype)];
}

void TickSnapshot::list_memory(WorkingSet& set) const {
  entities_.list_memory(set);
  poses_.list_memory(set);
  anchors_.list_memory(set);
  set.add_all(marks_, stamps_, healths_);
}

void TickSnapshot::capture_walls(const World& world) {
  v1::Update update;
  v1::Update::Walls& walls = *update.mutable_walls();
  for (const Wall& wall : world.named_walls()) wire::encode(wall, *walls.add_walls());
  if (walls_version_ == 0 && walls.walls().empty()) return;
  const std::string before = std::exchange(walls_, update.SerializeAsString());
  if (before != walls_) ++walls_version_;
}

}  // namespace riposte
