// Frozen. A world as release 1 stored it, which is as that release held it in memory. The small
// values that are still stored whole are read straight into today's structs.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "storage/world_record.hpp"

namespace riposte::storage::v1 {

struct Remainder {
  std::int64_t x = 0;
  std::int64_t z = 0;
};

struct Attackers {
  std::vector<Attacker> hits;  ///< With repeats, and some that no longer count.
  std::uint32_t room = 0;
};

struct Entity {
  EntityId id{};  ///< None in a vacant slot, whose other members mean nothing.
  ArchetypeId archetype{};
  TeamId team{};
  Health health;
  Tick placed;
  Pose pose;
  Pose pose_before;
  std::uint64_t colliders_on = 0;
  Tick staggered_until;
  bool guard_held = false;
  bool npc = false;
  bool unsettled = false;
  Speed speed;
  std::uint32_t traits = 0;
  std::uint64_t tags = 0;
  int saved_strides = 0;
  Heading heading;
  Remainder remainder;
  std::optional<Angle> turning_to;
  ForcedMove forced_move;
  std::vector<Heading> strides;
  std::vector<GroundPoint> route;  ///< Last first.
  AttackOrder attack_order;
  std::optional<Tick> respawns;
  std::vector<ColliderPose> held_poses;
  std::vector<ColliderPose> posed;
  std::vector<StatusInstance> statuses;
  std::vector<std::int64_t> pools;  ///< In its archetype's order.
  std::vector<double> attributes;
  Attackers attackers;
  std::vector<SkillSlot> skills;
  Tick global_ready;
  std::optional<QueuedCast> queued;
  CastState casting;
  std::vector<double> base_attributes;
  MoveBudget move_budget;
  Tick displaced;
  Tick staggered_at;
  std::optional<Tick> parry_began;
  Tick born;
  std::optional<Pose> home;
  ViolationScore violations;
};

struct Roster {
  std::vector<Entity> slots;
  std::vector<std::pair<EntityId, std::uint32_t>> by_id;
  std::vector<std::uint32_t> vacant;
  std::vector<std::uint32_t> removed;
  EntityId last_id{};
};

struct Random {
  std::uint64_t state = 0;
};

struct State {
  Tick tick;
  Random random;
  Roster roster;
  std::vector<CastState> triggered_casts;
  std::vector<ZoneState> zones;
  std::vector<ProjectileState> projectiles;
  HazardId last_hazard{};
  std::vector<std::pair<EntityId, std::vector<double>>> departed;
  std::vector<Revealed> revealed;
  std::vector<Wall> named_walls;
};

struct Stance {
  EntityId id{};
  ArchetypeId archetype{};
  std::pair<Pose, Pose> path;
  std::uint64_t colliders_on = 0;
  bool guarding = false;
  bool invulnerable = false;
};

struct Scene {
  std::vector<Stance> stances;  ///< By slot.
  std::vector<std::pair<std::uint32_t, ColliderPose>> posed;
};

struct World {
  State state;
  std::vector<Scene> history;  ///< A ring, by tick.
  /// Two colliders of 32 bits: a slot and 6 bits of index, or bit 30 and a trigger of the map.
  std::vector<std::uint64_t> contacts;
};

/// Empty unless the bytes are a whole world of format 1.
std::optional<World> decode_world(std::string_view bytes);
/// Empty if it cannot be of that game. What it gives has yet to be checked.
std::optional<WorldRecord> convert(const World& world, const Game& game);

}  // namespace riposte::storage::v1
