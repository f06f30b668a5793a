// Tells a game's scripts of one hit, and takes their decisions.
#pragma once

#include "systems/scripts/hooks.hpp"

namespace riposte {

struct Harm {
  double raw = 0;
  std::optional<DamageTypeId> type;
  bool critical = false;
};

/// It borrows them all.
struct HitHooks {
  const HitCause& cause;
  const Entity& victim;
  const Entity* caster;  ///< Null if there is none, or it has left.
  bool hostile;
  const Step& step;

  [[nodiscard]] Decision before_strike(Decision decision) const;
  void after_strike(const Hit& hit) const;
  [[nodiscard]] Health before_hurt(Health amount, const Harm& harm) const;
  void after_hurt(Health amount, Health absorbed, const Harm& harm) const;
  [[nodiscard]] double before_heal(double amount) const;
  [[nodiscard]] Decision before_death(EntityId killer) const;
  /// While the victim still has its statuses.
  void after_death(EntityId killer, std::vector<EntityId> assists) const;
};

}  // namespace riposte
