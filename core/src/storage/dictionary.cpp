#include "storage/dictionary.hpp"

#include "base/random.hpp"

namespace riposte::storage {

std::uint64_t digest_of_text(std::string_view text) {
  std::uint64_t digest = 1;
  for (const char letter : text) digest = scramble(digest + static_cast<std::uint8_t>(letter));
  return digest;
}

Dictionary::Dictionary(const Game& game) {
  for (const Archetype& archetype : game.archetypes) add(NameKind::archetype, archetype.name);
  for (const Attribute& attribute : game.attributes) add(NameKind::attribute, attribute.name);
  for (const DamageType& type : game.damage_types) add(NameKind::damage_type, type.name);
  for (const std::string& resource : game.resources) add(NameKind::resource, resource);
  for (const Skill& skill : game.skills) add(NameKind::skill, skill.name);
  for (const Status& status : game.statuses) add(NameKind::status, status.name);
  add(NameKind::team, "");  // Teams count from 1.
  for (const std::string& team : game.teams) add(NameKind::team, team);
}

void Dictionary::add(NameKind kind, const std::string& name) {
  auto& [names, digests, ids] = lists_[static_cast<std::size_t>(kind)];
  const bool is_new = ids.emplace(name, static_cast<std::uint32_t>(names.size())).second;
  names.push_back(is_new ? name : "");
  digests.push_back(names.back().empty() ? 0 : digest_of_text(name));
}

std::optional<std::uint32_t> Dictionary::id_of(NameKind kind, std::string_view name) const {
  const auto& ids = lists_[static_cast<std::size_t>(kind)].ids;
  const auto found = ids.find(name);
  return found == ids.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace riposte::storage
