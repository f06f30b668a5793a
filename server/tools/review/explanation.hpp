// Gathers all that is known of one cast: what was recorded, and what running it again shows.
#pragma once

#include <map>

#include "riposte/prediction.hpp"
#include "tools/review/rooms.hpp"

namespace riposte::review {

/// One recorded result.
struct Recorded {
  journal::fs::path room;
  std::uint64_t sequence = 0;
  Tick tick;
  journal::WallTime time{};
  Event event;
};

/// A named wall that a strike saw otherwise than it stood by the strike's own tick.
struct ChangedWall {
  std::string name;
  bool stood_then = false;
  bool stands_now = false;
};

/// A cast's walls and map apart, to tell which of them shielded.
struct Cover {
  Ground walls;
  Ground endless_walls;     ///< Those that have no top or base.
  Ground walls_from_above;  ///< All, as if they had none.
  Ground map;
};

struct Explanation {
  Recorded subject;
  std::shared_ptr<const Game> game;
  std::uint32_t rules_version = 0;
  bool hashed = true;  ///< The state of each tick was held to its recorded hash.
  std::map<EntityId, std::string> labels;  ///< Safe to print.
  std::map<EntityId, ArchetypeId> archetypes;

  std::optional<Recorded> start;
  std::optional<Rewind> rewind;    ///< As the server measured it.
  std::vector<Recorded> outcomes;  ///< The cast's other results, and the deaths that it caused.
  std::optional<Body> caster;      ///< On the subject's tick.
  std::vector<Wall> walls;         ///< As the last of its strikes saw them.
  std::vector<ChangedWall> changed_walls;
  std::optional<Cover> cover;
  /// One for each strike, with each entity as it was when hit, or else when nearest.
  std::vector<Evidence> strikes;
  /// The calls that were about its cast, or that ran for its caster or its victim on its tick.
  std::vector<ScriptTrace> scripts;

  bool replayed = false;
  std::optional<journal::Difference> difference;

  /// Where its caster claimed to see them at the last strike, if its rewind was cut short.
  std::map<EntityId, Body> claimed;
  /// On the subject's tick: the target of a claim, which may have been too far for a strike to
  /// list.
  std::optional<Body> target;
  std::string player;  ///< Its caster's id, as it is. Empty for an NPC.

  [[nodiscard]] std::optional<Body> victim_seen(EntityId victim) const;
};

/// The range is among them only where no area says more.
std::vector<const Evidence*> strikes_shown(const Explanation& found);
/// A floor that is wholly above this is over everyone's head, and would hide them from above.
Length ceiling_of(const Explanation& found);

using OnItem = std::function<void(const journal::Item&)>;

/// The subject must belong to a cast. It passes on each item that it reads.
tl::expected<Explanation, std::string> explain_cast(const Recorded& subject, const OnItem& on_item);

}  // namespace riposte::review
