// What is stored of a world: its logical state, with nothing that follows from the rest or from how
// it lies in memory. Every format is read into this, and a world is built from it. What a list is
// said to leave out or be ordered by holds for what is written; reading does not depend on it.
#pragma once

#include <optional>
#include <vector>

#include "riposte/events.hpp"
#include "state/state.hpp"
#include "terrain/wall_history.hpp"

namespace riposte::storage {

struct EntityRecord {
  EntityId id{};
  Slot slot = 0;  ///< It decides the order of events and of random draws.
  ArchetypeId archetype{};
  TeamId team{};
  Health health;
  Pose pose;
  Tick placed;
  Tick displaced;
  Tick born;
  ColliderSet colliders_on = 0;
  Heading heading;
  Remainder remainder;
  int saved_strides = 0;
  std::optional<CastState> casting;  ///< Its latest, if it has ever cast.
  std::vector<SkillSlot> skills;     ///< Those that are not as its archetype gives them.
  std::vector<StatusInstance> statuses;
  AttributeValues attributes;  ///< Its base, where that is not its archetype's.
  /// In 1/1000ths of a unit times the tick rate. Empty pools are left out.
  std::vector<std::pair<ResourceId, std::int64_t>> resources;
  Tick global_ready;
  std::optional<QueuedCast> queued;
  std::optional<Angle> turning_to;
  std::vector<GroundPoint> route;  ///< Next first.
  ForcedMove forced_move;
  AttackOrder attack_order;
  bool npc = false;
  std::optional<Pose> home;
  std::optional<Tick> respawns;
  bool guard_held = false;
  std::optional<Tick> parry_began;
  Tick staggered_at;
  Tick staggered_until;
  std::vector<ColliderPose> held_poses;
  MoveBudget move_budget;
  ViolationScore violations;
  Journey journey;
  Fall fall;
  Sidestep sidestep;
  Airtime airtime;
  Fractions fractions;
  CopyOnWrite<Tenure> tenure;
  CopyOnWrite<NpcMemory> memory;
  CopyOnWrite<EntityExtras> extras;
};

struct DepartedRecord {
  EntityId entity{};
  AttributeValues attributes;  ///< Where they were not the game's usual ones.
  EntityId owner{};
  Affiliation affiliation;
};

/// All of the present but the entities.
struct GlobalsRecord {
  Tick tick;
  std::uint64_t random = 0;
  EntityId last_entity{};
  HazardId last_hazard{};
  std::vector<Slot> vacant_slots;  ///< The last is taken first.
  std::vector<CastState> triggered_casts;
  std::vector<ZoneState> zones;
  std::vector<ProjectileState> projectiles;
  std::vector<DepartedRecord> departed;
  std::vector<Revealed> revealed;
  std::vector<Wall> named_walls;
  std::vector<WallChange> wall_changes;
  std::vector<PendingSpawn> pending_spawns;
  std::map<std::uint32_t, CastRecord> cast_records;
  std::uint32_t last_serial = 0;
  ScriptState scripts;
  std::vector<GroupRelation> group_relations;
};

/// One entity during one tick.
struct PoseRecord {
  Slot slot = 0;
  EntityId id{};
  ArchetypeId archetype{};
  Pose to;
  std::optional<Pose> from;  ///< If that is not where the frame before has this slot end.
  ColliderSet colliders_on = 0;
  bool guarding = false;
  bool invulnerable = false;
};

struct FrameRecord {
  std::vector<PoseRecord> entities;  ///< In order of slot.
  std::vector<std::pair<Slot, ColliderPose>> posed;
  Slot slot_count = 0;  ///< Vacant ones too.
};

/// Each enemy's latest hit that can still count as an assist, in order of id.
struct AttackersRecord {
  EntityId victim{};
  std::vector<Attacker> attackers;
};

/// What a world remembers of earlier ticks.
struct PastRecord {
  std::vector<FrameRecord> frames;  ///< One for each tick that rewind can reach, oldest first.
  std::vector<std::pair<ColliderId, ColliderId>> contacts;
  std::vector<AttackersRecord> assists;
};

struct WorldRecord {
  GlobalsRecord globals;
  std::vector<EntityRecord> entities;  ///< In order of slot.
  PastRecord past;
};

/// Whether it fits the game and itself, and keeps its numbers in range. The phases trust all that.
bool is_sound(const WorldRecord& world, const Game& game);
/// The same for a part of a world, with no slots and no past.
bool is_sound_part(const WorldRecord& part, const Game& game);

}  // namespace riposte::storage
