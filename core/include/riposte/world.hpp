// One room's simulation. It knows no clock: the same commands always give the same events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "riposte/character.hpp"
#include "riposte/commands.hpp"
#include "riposte/evidence.hpp"
#include "riposte/prediction.hpp"
#include "riposte/views.hpp"

namespace riposte {

inline constexpr std::size_t max_entities = 1'000'000;

/// Rises whenever the same game and commands could give other events or another hash.
inline constexpr std::uint32_t rules_version = 2;

struct WorldOptions {
  std::uint64_t seed = 0;
  bool simd = true;  ///< The results are the same without it.
};

/// A world's whole state between two steps, with its game.
class Checkpoint {
 public:
  bool operator==(const Checkpoint& other) const;

  /// All but its game, as bytes that are the same on every platform.
  [[nodiscard]] std::string encode() const;
  /// It reads every release's bytes. The game must be the one that it was saved with.
  [[nodiscard]] static tl::expected<Checkpoint, Flaw> decode(std::string_view bytes,
                                                             std::shared_ptr<const Game> game);

 private:
  friend class World;
  struct Data;
  explicit Checkpoint(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

/// One thread steps a world. Between steps, any number can call its const functions.
class World {
 public:
  /// The game's NPCs are there from the start, with ids from 1 in the game's order.
  [[nodiscard]] static tl::expected<World, std::vector<Flaw>> create(
      std::shared_ptr<const Game> game, WorldOptions options = {});
  explicit World(const Checkpoint& checkpoint);

  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Advances one tick. The events last until the next step.
  const Events& step(std::span<const Command> commands = {}, Inquiry* inquiry = nullptr);

  /// To replay ticks that an earlier release stepped, give its `rules_version`. A world that is
  /// created or restored follows today's. To keep a live game as it was, use `Game::rules`.
  void set_rules_version(std::uint32_t version);

  [[nodiscard]] Checkpoint save() const;
  /// Of the present state. It is the same on every platform, but not under another `rules_version`.
  [[nodiscard]] std::uint64_t hash() const;

  /// Internal: this world as it would go on under another game. `notes` gets what it loses. Each
  /// flaw names a change that cannot be carried over.
  [[nodiscard]] tl::expected<World, std::vector<Flaw>> patched(
      std::shared_ptr<const Game> game, std::vector<std::string>& notes) const;

  /// Internal. Empty for a summon, and if there is no such entity.
  [[nodiscard]] std::optional<ExportedCharacter> export_character(EntityId id) const;
  /// Internal. A flaw of the field "pose" or "team" is the command's, and any other the
  /// character's.
  [[nodiscard]] tl::expected<CharacterPreview, Flaw> preview(const Import& import) const;

  [[nodiscard]] const Game& game() const;
  /// Internal.
  [[nodiscard]] const std::shared_ptr<const Game>& shared_game() const;
  /// The last tick stepped. The first is 1.
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] std::optional<EntityView> find(EntityId id) const;
  /// By attribute id, until the next step. Empty if there is no such entity.
  [[nodiscard]] std::span<const double> attributes_of(EntityId id) const;
  [[nodiscard]] Gait gait_of(EntityId id) const;
  /// How many strides it has saved, beyond the one that the coming tick brings.
  [[nodiscard]] int saved_strides(EntityId id) const;
  /// Left empty if there is no such entity.
  void read_kit(EntityId id, Kit& kit) const;
  /// Internal: its scripts' variables or, for no entity, the room's.
  [[nodiscard]] ScriptValues variables_of(EntityId id) const;
  /// Hostile if either is missing.
  [[nodiscard]] Stance stance_between(EntityId first, EntityId second) const;
  /// In order of name.
  [[nodiscard]] std::span<const std::string> groups_of(EntityId id) const;
  /// Internal: its violation score.
  [[nodiscard]] double score_of(EntityId id) const;
  /// Internal. Empty until a script has ended the match.
  [[nodiscard]] std::optional<MatchEnded> ending() const;

  /// As they now stand. They count as coming after the game's other walls, in this order.
  [[nodiscard]] const std::vector<Wall>& named_walls() const;

  /// Internal: the size of the broadphase's finest cells, which the arena draws.
  [[nodiscard]] GroundPoint grid_cell() const;

  // Lists come in order of id.

  void list(std::vector<EntityView>& entities) const;
  void list(std::vector<HazardView>& hazards) const;
  /// What it sees, itself included. With shared vision, that is the same for all of a team.
  void look(EntityId observer, std::vector<Sighting>& sightings) const;
  /// Whether any part of a hazard may be in sight of one of these entities.
  [[nodiscard]] bool in_sight(const HazardView& hazard, std::span<const EntityId> observers) const;
  /// The shortest path for an archetype or, with none, for a walker of no width. It starts with
  /// the nearest place to `from` that has room.
  [[nodiscard]] PathPlanned find_path(Position from, Position to,
                                      std::optional<ArchetypeId> archetype = {}) const;
  /// Internal: how many path searches have waited 0, 1, 2 and so on ticks. The last counts the
  /// rest.
  [[nodiscard]] std::span<const std::uint64_t> path_waits() const;

  /// Those with a hurtbox in the area at that moment, less any that have died or teleported since.
  /// Walls do not shield them.
  [[nodiscard]] tl::expected<std::vector<EntityId>, Flaw> query(const Area& area,
                                                                Moment moment) const;

 private:
  friend class Publication;
  struct Parts;
  explicit World(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace riposte
