// Who has lately hit an entity, for the assists in its death.
#pragma once

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "riposte/units.hpp"

namespace riposte {

struct Attacker {
  EntityId entity{};
  Tick hit;
  bool operator==(const Attacker&) const = default;
};

/// A hit is only appended, which costs the same in any crowd. The list is sifted when it is full.
struct Attackers {
  static constexpr std::uint32_t least_room = 8;

  /// Hits before `oldest` no longer count.
  void note(Attacker attacker, Tick oldest) {
    if (hits.size() >= room) {
      sift(oldest);
      if (crowded()) room *= 2;
    }
    hits.push_back(attacker);
  }

  /// In order of id. It forgets them all.
  std::vector<EntityId> take(EntityId except, Tick oldest) {
    std::vector<EntityId> entities;
    for (const Attacker attacker : hits) {
      if (attacker.entity != except && attacker.hit >= oldest) entities.push_back(attacker.entity);
    }
    hits.clear();
    std::ranges::sort(entities);
    entities.erase(std::ranges::unique(entities).begin(), entities.end());
    return entities;
  }

  std::vector<Attacker> hits;
  std::uint32_t room = least_room;
  bool operator==(const Attackers&) const = default;

 private:
  [[nodiscard]] bool crowded() const { return hits.size() > room - (room / 4); }

  void sift(Tick oldest) {
    std::erase_if(hits, [&](Attacker attacker) { return attacker.hit < oldest; });
    if (!crowded()) return;
    // This misses the repeats of two whose ids end alike, which only wastes some room.
    static thread_local std::vector<EntityId> later;
    later.assign(std::size_t{4} * room, EntityId::none);
    auto kept = hits.end();
    for (const Attacker attacker : std::views::reverse(hits)) {
      EntityId& seen = later[static_cast<std::size_t>(attacker.entity) & (later.size() - 1)];
      if (std::exchange(seen, attacker.entity) != attacker.entity) *--kept = attacker;
    }
    hits.erase(hits.begin(), kept);
  }
};

}  // namespace riposte
