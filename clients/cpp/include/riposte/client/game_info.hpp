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
};

struct SkillInfo {
  std::string name;
  Aim aim{};
  Length range;
  Tick cooldown;
  Tick cast_length;
  std::vector<Area> areas;  ///< Relative to the aim.
  Length reach;             ///< About how far ahead of its caster it can hit.
  bool hostile = false;     ///< It can affect enemies.
};

struct GameInfo {
  std::string name;
  int tick_rate = 0;
  std::vector<std::string> teams;
  std::vector<ArchetypeInfo> archetypes;
  std::vector<SkillInfo> skills;
  std::vector<ColliderInfo> triggers;

  const ArchetypeInfo& operator[](ArchetypeId id) const {
    return archetypes.at(static_cast<std::size_t>(id));
  }
  const SkillInfo& operator[](SkillId id) const { return skills.at(static_cast<std::size_t>(id)); }
  [[nodiscard]] std::optional<SkillId> find_skill(std::string_view skill) const;
};

}  // namespace riposte::client
