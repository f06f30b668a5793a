// What is known of a room, open or closed, without asking it. Any thread can read it.
#pragma once

#include "control/load.hpp"
#include "journal/folder.hpp"
#include "ops/schedule.hpp"
#include "results/feed.hpp"
#include "results/result.hpp"
#include "riposte/v1/control.pb.h"

namespace riposte {

struct RoomStats {
  std::string_view state = "running";
  Tick tick;
  std::size_t players = 0;
  std::size_t entities = 0;
  std::uint32_t epoch = 0;
  std::optional<referee::Time> time;
  GroundPoint grid_cell;
  bool thinned = false;  ///< It is shedding detail.
  Load load;
  Instant last_tick_time;

  [[nodiscard]] bool open() const {
    return state != "closed" && state != "damaged" && state != "failed";
  }
};

class RoomInfo {
 public:
  /// `game` is null for a room that had closed before this server started.
  RoomInfo(journal::Header facts, std::string instance, std::shared_ptr<const Game> game,
           journal::fs::path place, std::shared_ptr<Feed> results);

  void update(const RoomStats& stats);
  /// It then has no players or entities, and its other stats stay as they were.
  void note_end(std::string_view state);
  void note_failure(std::string reason);
  /// Empty unless it has failed.
  [[nodiscard]] std::optional<std::string> failure() const;
  void note_move(journal::Redirect redirect);
  /// Empty unless it has closed, and goes on elsewhere.
  [[nodiscard]] std::optional<journal::Redirect> moved_to() const;
  /// Its latest. Null for a room that had closed before this server started.
  [[nodiscard]] std::shared_ptr<const Game> game() const {
    return feed ? feed->game_after() : nullptr;
  }
  void describe(v1::RoomInfo& out) const;
  [[nodiscard]] RoomStats stats() const;

  const journal::Header header;    ///< Without its game's files.
  const Origin origin;             ///< With no game, since a patch can change that.
  const journal::fs::path folder;  ///< Empty if there is no journal.
  const std::shared_ptr<Feed> feed;
  mutable std::atomic<bool> held = !folder.empty() && journal::is_held(folder);

 private:
  mutable std::mutex mutex_;
  RoomStats stats_;
  std::optional<std::string> failure_;
  std::optional<journal::Redirect> moved_to_;
};

}  // namespace riposte
