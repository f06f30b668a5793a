// One room's simulation. It knows no clock: the same commands always give the same events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tl/expected.hpp>

#include "riposte/commands.hpp"
#include "riposte/events.hpp"
#include "riposte/game.hpp"

namespace riposte {

inline constexpr std::size_t max_entities = 1'000'000;

/// The part of an entity's looks that seldom changes.
struct Condition {
  TeamId team{};
  Health health;  ///< 0 when dead.
  bool staggered = false;
  bool guarding = false;
  std::optional<SkillId> casting;
  ColliderSet colliders_on = 0;
  Tick placed;  ///< Its last spawn, respawn or teleport.
  bool operator==(const Condition&) const = default;
};

/// What an onlooker can know of an entity.
struct EntityView : Condition {
  EntityId id{};
  ArchetypeId archetype{};
  Pose pose;
  bool operator==(const EntityView&) const = default;
};

/// A world's whole state between two steps, with its game.
class Checkpoint {
 public:
  bool operator==(const Checkpoint& other) const;

 private:
  friend class World;
  struct Data;
  explicit Checkpoint(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

/// One thread steps a world. Between steps, any number can call its const functions.
class World {
 public:
  [[nodiscard]] static tl::expected<World, std::vector<Flaw>> create(
      std::shared_ptr<const Game> game, std::uint64_t seed = 0);
  explicit World(const Checkpoint& checkpoint);

  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Advances one tick. The events last until the next step.
  const Events& step(std::span<const Command> commands = {});

  [[nodiscard]] Checkpoint save() const;

  [[nodiscard]] const Game& game() const;
  /// The last tick stepped. The first is 1.
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] std::optional<EntityView> find(EntityId id) const;

  // Entities come in order of id.

  void list(std::vector<EntityView>& entities) const;
  /// Those whose position is within `range` along the ground, dead or alive.
  void list_near(Position center, Length range, std::vector<EntityId>& entities) const;
  /// Those with a hurtbox in the area at that moment, less any that have died or teleported since.
  [[nodiscard]] tl::expected<std::vector<EntityId>, Flaw> query(const Area& area,
                                                                Moment moment) const;

 private:
  struct Parts;
  explicit World(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace riposte
