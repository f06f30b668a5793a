// One tick's outcome, made ready for every client's update. Encoding only reads it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "replication/baselines.hpp"
#include "replication/property_store.hpp"
#include "riposte/v1/events.pb.h"
#include "riposte/world.hpp"

namespace riposte {

/// Who hears of an event besides the owners of the entities in it.
enum class Audience : std::uint8_t {
  onlookers,          ///< All who see one of its entities.
  onlookers_if_room,  ///< The same, unless their update is crowded.
  nobody,
};

/// An event, and those whom it is about.
struct EncodedEvent {
  const Event* event = nullptr;
  Audience audience{};
  bool is_hit = false;
  bool abridged = false;   ///< Its bytes lack what only its subject and spectators are told.
  bool for_other = false;  ///< Seeing or owning the second entity is reason enough to hear of it.
  EntityId subject{};
  EntityId other{};                ///< None, or a second entity that it names.
  std::span<const EntityId> more;  ///< Any others, who hear of it too.
  std::size_t begin = 0;           ///< Of its bytes.
  std::size_t end = 0;
};

/// What one player, or one team that shares its vision, can see.
struct Sight {
  std::vector<Sighting> entities;
  std::vector<const HazardView*> hazards;
};

/// An entity in one client's sight.
struct Seen {
  EntityId id{};
  std::uint32_t place = 0;   ///< Among the snapshot's entities.
  std::uint32_t waited = 0;  ///< Updates for which its delta has been deferred.
};

class TickSnapshot {
 public:
  using PlayerNames = std::unordered_map<EntityId, std::string>;

  /// Borrows all four until the next call.
  void capture(const World& world, const Events& events, const PlayerNames& names,
               const PropertyStore& property_store);
  /// For when they may have changed.
  void capture_walls(const World& world);

  [[nodiscard]] const World& world() const { return *world_; }
  /// In order of id.
  [[nodiscard]] std::span<const EntityView> entities() const { return entities_; }
  [[nodiscard]] const PropertyStore& property_store() const { return *property_store_; }
  /// The named ones, as a field of an update.
  [[nodiscard]] std::string_view walls() const { return walls_; }
  /// Rises with each change of those. 0 if there has never been one.
  [[nodiscard]] std::uint64_t walls_version() const { return walls_version_; }
  [[nodiscard]] const EntityView* find(EntityId id) const;
  /// Among its entities, of one that is there.
  [[nodiscard]] std::uint32_t place_of(EntityId id) const {
    const std::uint32_t guess = guesses_[static_cast<std::uint64_t>(id) & (guesses_.size() - 1)];
    return guess < known_.size() && known_[guess].id == id ? guess : search(id);
  }
  /// Of the entity in that place, as a message.
  [[nodiscard]] std::string_view condition(std::uint32_t place) const {
    return conditions_[place].condition;
  }
  /// Of the entity in that place, but for its properties.
  [[nodiscard]] const EntityBaseline& known(std::uint32_t place) const { return known_[place]; }
  /// Whether only its health has changed since that version of its condition.
  [[nodiscard]] bool only_hurt_since(std::uint32_t place, std::uint32_t version) const {
    const EncodedCondition& encoded_condition = conditions_[place];
    return encoded_condition.version - version <= encoded_condition.changes_of_health;
  }
  /// Within about this distance, the entity in that place can soon hit another.
  [[nodiscard]] Length reach_of(std::uint32_t place) const { return reaches_[place]; }
  /// The whole ticks by which clients show others late.
  [[nodiscard]] std::int64_t ticks_of_delay() const {
    return world_->game().interpolation_delay * world_->game().tick_rate / std::chrono::seconds(1);
  }
  [[nodiscard]] std::string_view name_of(EntityId id) const;

  /// It is either one of the snapshot's own or `storage`. With no observer, it holds everything.
  [[nodiscard]] const Sight& sight_of(EntityId observer, Sight& storage) const;

  /// Those that are about the entity in that place, for the audiences from one to the other. They
  /// lie in the order of their events.
  [[nodiscard]] std::span<const EncodedEvent* const> events_about(std::uint32_t place,
                                                                  Audience first,
                                                                  Audience last) const {
    const std::uint32_t begin = starts_[slot_of(place, first)];
    return std::span(filed_).subspan(begin, starts_[slot_of(place, last) + 1] - begin);
  }
  [[nodiscard]] std::span<const EncodedEvent* const> events_for_onlookers() const {
    return for_onlookers_;
  }
  [[nodiscard]] std::uint32_t hits_on(std::uint32_t place) const { return hits_on_[place]; }
  [[nodiscard]] bool has_events(std::uint32_t place) const {
    return starts_[std::size_t{place} * 3] != starts_[(std::size_t{place} + 1) * 3];
  }
  /// As a field of an update.
  [[nodiscard]] std::string_view bytes_of(const EncodedEvent& encoded) const {
    return std::string_view(bytes_).substr(encoded.begin, encoded.end - encoded.begin);
  }

 private:
  struct EncodedCondition {
    std::uint32_t version = 0;
    std::uint32_t changes_of_health = 0;  ///< Since the last change of anything else.
    std::string condition;
  };

  static std::size_t slot_of(std::uint32_t place, Audience audience) {
    return (std::size_t{place} * 3) + static_cast<std::size_t>(audience);
  }

  void capture_entities();
  void index_events();
  void capture_events(const Events& events);
  [[nodiscard]] std::uint32_t search(EntityId id) const;
  void capture_team_sights();
  void look(EntityId observer, TeamId team, std::span<const EntityId> eyes, Sight& sight) const;

  const World* world_ = nullptr;
  const PlayerNames* names_ = nullptr;
  const PropertyStore* property_store_ = nullptr;
  std::string walls_;
  std::uint64_t walls_version_ = 0;
  std::vector<EntityView> entities_;
  std::vector<EncodedCondition> conditions_;  ///< One for each entity.
  std::vector<EntityBaseline>
      known_;  ///< The same. Every client reads these, so they lie close together.
  std::vector<EntityView> entities_before_;
  std::vector<EncodedCondition> conditions_before_;
  std::vector<Length> reaches_;
  std::vector<Length> archetypes_reaches_;
  std::vector<HazardView> hazards_;
  std::vector<Sight> team_sights_;  ///< Empty unless vision is shared.
  std::vector<EncodedEvent> encoded_events_;
  std::vector<const EncodedEvent*> filed_;  ///< By entity, and then by audience.
  std::vector<const EncodedEvent*> for_onlookers_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> hits_on_;
  std::vector<std::uint32_t> guesses_;  ///< At the places of ids, by their lowest bits.
  std::string bytes_;
};

/// Appends a backend's message as an event of an update.
void append_message(std::string& out, std::string_view data);

/// Without what is no business of other players.
Event abridged(Event event);
/// The event as told to one who knows of only some entities.
Event as_known(Event event, const std::function<bool(EntityId)>& known);

}  // namespace riposte
