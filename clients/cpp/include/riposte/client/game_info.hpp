// What the server tells a player of its game. Ids index these lists as they do the core's `Game`.
#pragma once

#include <memory>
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
  // In a game with gravity.
  Speed jump_speed;   ///< As it leaves the ground; 0 if it cannot jump.
  Speed climb_speed;  ///< For one that flies, up or down.
  Speed fall_speed;   ///< At most.
  bool flies = false;
};

struct SkillInfo : SkillOutline {
  std::string name;
  Aim aim{};
  bool attack = false;  ///< It repeats at its unit, and an attack order uses it.
  Footing footing{};
  bool claimed = false;    ///< It has a strike that hits only those whom you claim.
  Angle max_pitch;         ///< How far up or down it can be aimed.
  bool two_point = false;  ///< It is aimed at a point, and from there along a cast's `then_yaw`.
  bool steered = false;    ///< Casting it again while it is under way aims it again.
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
  Speed gravity;  ///< What a fall gains each second. With none, nothing falls.
  std::optional<std::uint64_t> map_hash;  ///< Empty if the game has no map.
  std::shared_ptr<const Map> map;  ///< Null until it has come. Nothing is predicted till then.
  std::vector<Area> brush;         ///< Those in one are hidden from enemies who are not.

  /// These throw for an id that the game lacks, such as `no_skill`.
  const ArchetypeInfo& operator[](ArchetypeId id) const {
    return archetypes.at(static_cast<std::size_t>(id));
  }
  const SkillInfo& operator[](SkillId id) const { return skills.at(static_cast<std::size_t>(id)); }
  [[nodiscard]] std::optional<SkillId> find_skill(std::string_view skill) const;
};

}  // namespace riposte::client
