// Finds the enemy that an NPC is to attack.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "broadphase/point_tree.hpp"
#include "systems/step.hpp"

namespace riposte {

/// Whether no wall stands between them.
bool in_view(const Entity& entity, const Entity& other, const Step& step);

/// Whether it is an enemy that the NPC sees, and that one of its skills can affect.
bool can_fight(const Entity& npc, const Entity& other, const Step& step);

/// It tries all that the grid finds near each NPC. Once NPCs of one kind have spent much on that,
/// it gives them an index of their enemies alone. The answers are the same either way.
///
/// While it lasts, entities may change only their orders.
class EnemySearch {
 public:
  /// Borrows both.
  EnemySearch(const Step& step, SimdBuffer<std::uint32_t>& found) : step_(step), found_(found) {}

  /// Of those in view that it can fight, and that ended the last tick within that range. If there
  /// are any tags, it must have one of them.
  EntityId nearest(const Entity& npc, Length aggro, Tags tags = 0);

 private:
  /// Within what range an enemy can be seen.
  enum class Exposure : std::uint8_t { anywhere, in_view_range, in_detection_range };
  /// NPCs that have the same enemies: a team, an archetype, whether they have only its skills,
  /// their groups, and for the few whose enemies depend on more, whose relations they have.
  using NpcKind = std::tuple<TeamId, ArchetypeId, bool, std::vector<std::string>, EntityId>;
  struct Enemies {
    std::size_t tried = 0;
    /// By exposure. A point's reach holds its hurtboxes.
    std::optional<std::array<PointTree, 3>> trees;
  };
  /// Distance, lot and id.
  using EnemyRank = std::tuple<double, std::uint64_t, EntityId>;

  [[nodiscard]] NpcKind kind_of(const Entity& npc) const;
  [[nodiscard]] RewindView last_tick() const { return step_.history.at({step_.now() - Tick{1}}); }
  void for_each_hurtbox(const Entity& entity, const auto& visit) const;
  /// Says whether it is the best so far.
  bool consider(const Entity& npc, const Entity& other);
  [[nodiscard]] std::array<PointTree, 3> index_enemies(const Entity& npc) const;
  void search(const std::array<PointTree, 3>& trees, const Entity& npc, Length aggro,
              const PlacedArea& around);

  const Step& step_;
  SimdBuffer<std::uint32_t>& found_;
  std::map<NpcKind, Enemies> by_kind_;  ///< Only of those that have met a crowd.
  Length aggro_;
  Tags tags_ = 0;
  std::optional<EnemyRank> best_;
};

}  // namespace riposte
