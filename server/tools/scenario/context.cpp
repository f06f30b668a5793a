#include "tools/scenario/context.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace riposte::scenario {

EntityId Context::entity_of(const Node& node) const {
  const auto* text = std::get_if<std::string>(&node.value().data);
  if (text != nullptr && !entities.has(*text) &&
      names.archetypes.has(text->substr(0, text->rfind('#')))) {
    names_spawned = true;
    if (const auto found = spawned.find(*text); found != spawned.end()) return found->second;
    awaited.emplace(*text, node.value().place);
    return EntityId{UINT32_MAX};
  }
  const auto index = entities.find(node);
  return index ? EntityId{*index + 1} : EntityId::none;
}

std::string Context::name_of(EntityId entity) const {
  const auto number = static_cast<std::size_t>(entity);
  if (number <= entities.size()) return number == 0 ? "the map" : entities.name_at(number - 1);
  const auto found =
      std::ranges::find(spawned, entity, [](const auto& named) { return named.second; });
  return found != spawned.end() ? found->first : fmt::format("#{}", number);
}

std::string Context::name(EntityId entity, ArchetypeId archetype,
                          std::map<std::string, EntityId>& given) const {
  const std::string& kind = game[archetype].name;
  std::string free = kind;
  for (int count = 2; entities.has(free) || given.contains(free); ++count)
    free = fmt::format("{}#{}", kind, count);
  given.emplace(free, entity);
  return free;
}

}  // namespace riposte::scenario
