// Gathers all that is known of one cast: what was recorded, and what running it again shows.
#pragma once

#include <map>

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

struct Case {
  Recorded subject;
  std::shared_ptr<const Game> game;
  std::uint32_t rules_version = 0;
  bool hashed = true;  ///< The state of each tick was held to its recorded hash.
  std::map<EntityId, std::string> labels;  ///< Safe to print.

  std::optional<Recorded> start;
  std::optional<Rewind> rewind;    ///< As the server measured it.
  std::vector<Recorded> outcomes;  ///< The cast's other results, and the deaths that it caused.
  std::optional<Body> caster;      ///< On the subject's tick.
  std::vector<Wall> walls;
  /// One for each strike, with each entity as it was when hit, or else when nearest.
  std::vector<Evidence> strikes;

  bool replayed = false;
  std::optional<journal::Difference> difference;
};

using OnItem = std::function<void(const journal::Item&)>;

/// The subject must belong to a cast. It passes on each item that it reads.
tl::expected<Case, std::string> build_case(const Recorded& subject, const OnItem& on_item);

}  // namespace riposte::review
