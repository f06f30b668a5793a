// Gives the arena the evidence of one result. Each call waits for the disk.
#pragma once

#include "arena/recording.hpp"

namespace riposte::viewer {

/// Names an event as a client knows it: a hit; with no victim, a refusal; or a death.
struct VerdictRef {
  Tick tick;
  EntityId caster{};  ///< None if a hit's victim could not see it.
  SkillId skill{};
  std::uint64_t sequence = 0;  ///< 0 for any.
  EntityId victim{};
  Health damage;
  std::uint64_t earlier = 0;  ///< How many others that fit all of these came before it.
  bool death = false;         ///< Only the tick and the victim then count.
};

/// These two give an `Evidence`.
Response read_evidence(const journal::fs::path& room, std::uint64_t result);
Response read_evidence(const journal::fs::path& room, const VerdictRef& citation);

}  // namespace riposte::viewer
