// What the server tells a player of its game. Ids index these lists as they do the core's `Game`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/game.hpp"

namespace riposte::client {

struct ColliderInfo {
  std::string name;
  Role role{};
  Body body;
};

struct ArchetypeInfo {
  std::string name;
  Health health;
  Speed speed;
  std::vector<ColliderInfo> colliders;
  std::vector<SkillId> skills;
  bool can_guard = false;
  Movement movement{};
};

struct SkillInfo : SkillOutline {
  std::string name;
  Aim aim{};
  bool attack = false;  ///< It repeats at its unit, and an attack order uses it.
  Footing footing{};
  bool claimed = false;  ///< It has a strike that hits only those whom you claim.
};

struct GameInfo {
  std::string name;
  int tick_rate = 0;
  std::vector<std::string> teams;
  std::vector<ArchetypeInfo> archetypes;
  std::vector<SkillInfo> skills;
  std::vector<ColliderInfo> triggers;
  std::vector<std::string> statuses;
  std::vector<std::string> resources;
  MapBounds bounds;
  std::vector<Wall> walls;
  Duration interpolation_delay{};
  Duration max_rewind{};
  Duration move_burst{};

  /// These throw for an id that the game lacks, such as `no_skill`.
  const ArchetypeInfo& operator[](ArchetypeId id) const {
    return archetypes.at(static_cast<std::size_t>(id));
  }
  const SkillInfo& operator[](SkillId id) const { return skills.at(static_cast<std::size_t>(id)); }
  [[nodiscard]] std::optional<SkillId> find_skill(std::string_view skill) const;
};

}  // namespace riposte::client
