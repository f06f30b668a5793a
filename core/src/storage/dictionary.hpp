// A game's names by id, and its ids by name. Stored data holds the names, so it does not depend on
// how a release numbers a game's lists.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/game.hpp"

namespace riposte::storage {

/// One of a game's lists, each of which has names of its own.
enum class NameKind : std::uint8_t {
  archetype,
  attribute,
  damage_type,
  resource,
  skill,
  status,
  team,
};
inline constexpr std::size_t name_kinds = 7;

constexpr NameKind kind_of(ArchetypeId /*id*/) { return NameKind::archetype; }
constexpr NameKind kind_of(AttributeId /*id*/) { return NameKind::attribute; }
constexpr NameKind kind_of(DamageTypeId /*id*/) { return NameKind::damage_type; }
constexpr NameKind kind_of(ResourceId /*id*/) { return NameKind::resource; }
constexpr NameKind kind_of(SkillId /*id*/) { return NameKind::skill; }
constexpr NameKind kind_of(StatusId /*id*/) { return NameKind::status; }
constexpr NameKind kind_of(TeamId /*id*/) { return NameKind::team; }

template <class Id>
concept NamedId = requires(Id id) { kind_of(id); };

/// Never 0 in practice, even for no text.
std::uint64_t digest_of_text(std::string_view text);

class Dictionary {
 public:
  /// It knows no names.
  Dictionary() = default;
  explicit Dictionary(const Game& game);

  /// Empty for an id that the game lacks, and for one whose name is empty or an earlier one's.
  [[nodiscard]] std::string_view name_of(NameKind kind, std::uint32_t id) const {
    const std::vector<std::string>& names = lists_[static_cast<std::size_t>(kind)].names;
    return id < names.size() ? names[id] : std::string_view();
  }
  [[nodiscard]] std::optional<std::uint32_t> id_of(NameKind kind, std::string_view name) const;

  /// Of its name. 0 where `name_of` gives none.
  [[nodiscard]] std::uint64_t digest_of(NameKind kind, std::uint32_t id) const {
    const std::vector<std::uint64_t>& digests = lists_[static_cast<std::size_t>(kind)].digests;
    return id < digests.size() ? digests[id] : 0;
  }

 private:
  struct Names {
    std::vector<std::string> names;
    std::vector<std::uint64_t> digests;
    std::map<std::string, std::uint32_t, std::less<>> ids;
  };

  void add(NameKind kind, const std::string& name);

  std::array<Names, name_kinds> lists_;
};

}  // namespace riposte::storage
