#include "journal/register.hpp"

#include <algorithm>

#include "common/match.hpp"

namespace riposte::journal {
namespace {

constexpr std::size_t most_departed = 16'384;

void forget_older_half(std::map<EntityId, Departure>& departed) {
  std::vector<std::pair<Tick, EntityId>> order;
  order.reserve(departed.size());
  for (const auto& [entity, departure] : departed) order.emplace_back(departure.tick, entity);
  std::ranges::sort(order);
  order.resize(order.size() / 2);
  for (const auto& [tick, entity] : order) departed.erase(entity);
}

}  // namespace

void Register::apply(const Entry& entry) {
  for (const Note& note : entry.results.notes) {
    match(
        note, [&](const Joined& joined) { players[joined.entity] = joined; },
        [&](const Left& left) {
          if (const auto player = players.extract(left.entity))
            departed[left.entity] = {player.mapped().player, entry.results.tick};
        },
        [](const auto&) {});
  }
  if (departed.size() > most_departed) forget_older_half(departed);
}

const std::string* Register::player_of(EntityId entity) const {
  if (const auto found = players.find(entity); found != players.end()) return &found->second.player;
  const auto found = departed.find(entity);
  return found == departed.end() ? nullptr : &found->second.player;
}

}  // namespace riposte::journal
