#include "journal/entry.hpp"

#include <algorithm>

namespace riposte::journal {

Mark Results::end() const {
  Mark mark{tick, first - 1};
  for_each([&](std::uint64_t sequence, const auto& /*result*/) { mark.sequence = sequence; });
  return mark;
}

std::string_view Results::player_of(EntityId entity) const {
  const auto found =
      std::ranges::lower_bound(players, entity, {}, [](const auto& named) { return named.first; });
  return found != players.end() && found->first == entity ? found->second : std::string_view();
}

void list_entities(const Note& note, std::vector<EntityId>& entities) {
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.entity; }) entities.push_back(kind.entity);
      },
      note);
}

void list_entities(const Event& event, std::vector<EntityId>& entities) {
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.entity; }) entities.push_back(kind.entity);
        if constexpr (requires { kind.cast; }) entities.push_back(kind.cast.caster);
        if constexpr (requires { kind.target; }) entities.push_back(kind.target);
        if constexpr (requires { kind.owner; }) {
          if (kind.owner != EntityId::none) entities.push_back(kind.owner);
        }
        if constexpr (requires { kind.victim; }) entities.push_back(kind.victim);
        if constexpr (requires { kind.own; })
          entities.insert(entities.end(), {kind.own.entity, kind.other.entity});
      },
      event);
  if (const auto* died = std::get_if<Died>(&event)) {
    entities.push_back(died->killer);
    entities.insert(entities.end(), died->assists.begin(), died->assists.end());
  }
}

const CastId* cast_of(const Event& event) {
  return std::visit(
      [](const auto& kind) -> const CastId* {
        if constexpr (requires { kind.cast; }) return &kind.cast;
        return nullptr;
      },
      event);
}

}  // namespace riposte::journal
