// Who has lately hit an entity, for the assists in its death.
#pragma once

#include <algorithm>
#include <bit>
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

  static Attackers of(std::vector<Attacker> hits) {
    const auto size = static_cast<std::uint32_t>(hits.size());
    return {std::move(hits), std::max(std::bit_ceil(size), least_room)};
  }

  /// Hits before `oldest` no longer count.
  void note(Attacker attacker, Tick oldest) {
    if (hits.size() >= room) {
      cull(oldest);
      if (crowded()) room *= 2;
    }
    hits.push_back(attacker);
  }

  /// Each one's last hit, if that still counts, in order of id.
  [[nodiscard]] std::vector<Attacker> latest(Tick oldest) const {
    std::vector<Attacker> found = hits;
    std::erase_if(found, [&](Attacker attacker) { return attacker.hit < oldest; });
    std::ranges::sort(found, {}, [](Attacker one) { return std::pair(one.entity, -one.hit); });
    found.erase(std::ranges::unique(found, {}, &Attacker::entity).begin(), found.end());
    return found;
  }

  /// In order of id. It forgets them all.
  std::vector<EntityId> take(EntityId except, Tick oldest) {
    std::vector<EntityId> entities;
    for (const Attacker attacker : latest(oldest)) {
      if (attacker.entity != except) entities.push_back(attacker.entity);
    }
    hits.clear();
    return entities;
  }

  std::vector<Attacker> hits;
  std::uint32_t room = least_room;

 private:
  [[nodiscard]] bool crowded() const { return hits.size() > room - (room / 4); }

  void cull(Tick oldest) {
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
