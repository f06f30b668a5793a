// Who has lately hit an entity, for the assists in its death.
#pragma once

#include <algorithm>
#include <tuple>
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
    keep_latest();
    std::vector<EntityId> entities;
    for (const Attacker attacker : hits) {
      if (attacker.entity != except && attacker.hit >= oldest) entities.push_back(attacker.entity);
    }
    hits.clear();
    return entities;
  }

  std::vector<Attacker> hits;
  std::uint32_t room = least_room;
  bool operator==(const Attackers&) const = default;

 private:
  [[nodiscard]] bool crowded() const { return hits.size() > room - (room / 4); }

  void sift(Tick oldest) {
    std::erase_if(hits, [&](Attacker attacker) { return attacker.hit < oldest; });
    if (crowded()) keep_latest();
  }

  void keep_latest() {
    std::ranges::sort(hits, [](Attacker a, Attacker b) {
      return std::tie(a.entity, b.hit) < std::tie(b.entity, a.hit);
    });
    hits.erase(std::ranges::unique(hits, {}, &Attacker::entity).begin(), hits.end());
  }
};

}  // namespace riposte
