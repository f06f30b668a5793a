// What can be known of a world between two steps. It is what will hold on the coming tick.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "riposte/events.hpp"

namespace riposte {

struct StatusView {
  StatusId status{};
  int stacks = 1;
  std::optional<Tick> ends;  ///< Its last tick.
  EntityId tether{};         ///< Whom it ties its holder to.
  bool operator==(const StatusView&) const = default;
};

/// The part of an entity's looks that seldom changes.
struct Condition {
  TeamId team{};
  Health health;  ///< 0 when dead.
  Health max_health;
  Health shield;
  bool staggered = false;
  bool guarding = false;
  Traits traits = 0;
  std::optional<SkillId> casting;
  ColliderSet colliders_on = 0;
  Tick placed;  ///< Its last spawn, respawn or teleport.
  std::vector<StatusView> statuses;
  bool operator==(const Condition&) const = default;
};

/// What an onlooker can know of an entity.
struct EntityView : Condition {
  EntityId id{};
  ArchetypeId archetype{};
  Pose pose;
  EntityId owner{};  ///< Of a summon. Onlookers are not told.
  bool commandable = false;
  bool operator==(const EntityView&) const = default;
};

struct SkillView {
  SkillId skill{};
  int rank = 0;
  int charges = 0;
  Tick ready;  ///< When its cooldown and the global one are over; 0 if they are.
  bool affordable = true;
  std::optional<SkillId> replaces;  ///< While a status swaps it in. Casting either casts it.
  bool operator==(const SkillView&) const = default;
};

/// In whole units, rounded down.
struct PoolView {
  ResourceId resource{};
  std::int64_t amount = 0;
  std::int64_t max = 0;
  bool operator==(const PoolView&) const = default;
};

struct SummonView {
  EntityId entity{};
  bool commandable = false;
  std::vector<SkillView> skills;  ///< Only one that is commandable has any.
  bool operator==(const SummonView&) const = default;
};

/// What only an entity's owner should know of it.
struct Kit {
  std::vector<SkillView> skills;
  std::vector<PoolView> pools;
  std::vector<SummonView> summons;  ///< A server lists these for its player. A world does not.
  bool operator==(const Kit&) const = default;
};

/// Never reused within a world.
enum class HazardId : std::uint64_t {};

/// A projectile in flight, or an area that is still to strike.
struct HazardView {
  HazardId id{};
  EntityId caster{};
  TeamId team{};
  SkillId skill{};
  bool projectile = false;
  Area area;     ///< In the world. A projectile's is a circle that faces the way that it flies.
  Tick strikes;  ///< An area's first pulse.
  Tick ends;     ///< An area's last pulse.
};

struct Sighting {
  EntityId entity{};
  bool fringe = false;  ///< Beyond the view range, but within its hysteresis.
  auto operator<=>(const Sighting&) const = default;
};

}  // namespace riposte
