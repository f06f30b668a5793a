// Runs the seconds before a violation again, to find what its entity and its link were doing.
#pragma once

#include "tools/review/explanation.hpp"

namespace riposte::review {

inline constexpr std::int64_t seconds_before_violation = 3;

/// Over those seconds, as far as the journal shows it.
struct LinkHistory {
  std::vector<int> moves;  ///< The strides and claimed moves that were taken on each tick.
  std::vector<Duration> round_trips;  ///< With jitter, as measured at each cast or claim of hits.
  std::optional<Tick> heard;          ///< How old its client's news was, at its last claimed move.
  bool reconnected = false;
  bool server_stalled = false;
};

struct ViolationScene {
  Recorded subject;
  Violation violation;
  std::shared_ptr<const Game> game;
  std::string label;  ///< Safe to print.
  journal::Entry entry;
  std::size_t event = 0;  ///< Its place among the entry's.

  std::vector<Position> trail;      ///< At the end of each earlier tick.
  std::optional<EntityView> after;  ///< At the end of its own.
  Speed speed;
  std::vector<Wall> walls;
  LinkHistory link;
  bool verified = false;
};

tl::expected<ViolationScene, std::string> scene_of(const Recorded& subject, const OnItem& on_item);

}  // namespace riposte::review
