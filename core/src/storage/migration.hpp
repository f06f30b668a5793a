// Fits entities that were stored under one game to another, by names. Importing a character and
// patching a world both do so.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "storage/decoder.hpp"
#include "storage/world_fields.hpp"
#include "systems/step.hpp"

namespace riposte::storage {

/// An entity's record holds only how it differs from this.
struct ArchetypeManifest {
  ArchetypeId archetype{};
  std::vector<SkillId> skills;
  std::vector<StatusId> passives;
  std::vector<ResourceId> pools;
  std::vector<std::string> colliders;
};

/// What some entities' records rely on in the game that they come from.
struct GameManifest {
  std::vector<ArchetypeManifest> archetypes;
  /// Each with a digest of the numbers that a status is given when it is added.
  std::vector<std::pair<StatusId, std::uint64_t>> statuses;
};

RIPOSTE_FIELDS(ArchetypeManifest, (1, archetype), (2, skills), (3, passives), (4, pools),
               (5, colliders))
RIPOSTE_FIELDS(GameManifest, (1, archetypes), (2, statuses))

GameManifest outline_for(std::span<const EntityRecord> entities, const Rules& rules);

/// Where each of those names is among the colliders. `UINT32_MAX` for one that has gone.
std::vector<std::uint32_t> match_colliders(std::span<const std::string> names,
                                           std::span<const Collider> colliders);
std::vector<std::string> names_of(std::span<const Collider> colliders);
/// Those that are new are on or off as at a spawn.
ColliderSet match_colliders_on(ColliderSet on, std::span<const std::uint32_t> places,
                               std::span<const Collider> colliders);

class Migration {
 public:
  /// Borrows the new game's rules. The decoder has read the outline and the records by its names.
  Migration(GameManifest before, const Decoder& decoder, const Rules& rules);

  template <class Id>
  [[nodiscard]] static bool is_gone(Id id) {
    return static_cast<std::uint32_t>(id) == UINT32_MAX;
  }

  /// Drops from the records all that the game lacks, and notes it. Their archetypes must exist.
  void fit(WorldRecord& world);
  /// Once its record has been restored: gives it the game's new numbers, passives and pools.
  void finish(const EntityRecord& record, Step& step) const;

  void note(std::string text) { notes_.insert(std::move(text)); }
  [[nodiscard]] std::vector<std::string> notes() const { return {notes_.begin(), notes_.end()}; }
  /// Null if it is not of one of the entities.
  [[nodiscard]] const ArchetypeManifest* outline_of(ArchetypeId archetype) const;

 private:
  void note_gone(std::string_view kind, std::string_view name);
  void fit(ScriptValues& values, VariableScope scope);
  void fit(EntityRecord& entity);
  void fit(std::vector<PendingSpawn>& spawns);
  void fit_kit(EntityRecord& entity, const ArchetypeManifest& before) const;
  void fit_statuses(EntityRecord& entity, const ArchetypeManifest& before);
  void fit_colliders(EntityRecord& entity, const ArchetypeManifest& before);
  void fit_scripts(GlobalsRecord& globals);
  [[nodiscard]] bool has_changed(StatusId status) const;

  GameManifest before_;
  const Rules* rules_;
  const Game* game_;
  std::set<std::string> notes_;
};

}  // namespace riposte::storage
