// Numbers a room's results, keeps its metadata, and hands each entry to the journal and the feed.
#pragma once

#include <memory>

#include "game_file/served_game.hpp"
#include "journal/codec.hpp"
#include "journal/recorder.hpp"
#include "ops/schedule.hpp"
#include "results/feed.hpp"
#include "riposte/world.hpp"

namespace riposte {

struct Recording {
  std::shared_ptr<journal::Recorder> recorder;  ///< Null if there is no journal.
  Duration checkpoint_interval{};
  journal::WallTime time{};    ///< As the room opens.
  std::shared_ptr<Feed> feed;  ///< Can be null.
  bool keeps_results = false;
  /// Where an earlier server left the room, if one did.
  std::optional<std::pair<journal::Mark, journal::RoomMetadata>> recovered;
  std::string instance;
};

class RoomLog {
 public:
  /// Copies the room's world or referee. What it returns encodes the copy, on another thread.
  using SaveState = std::function<std::function<std::string()>()>;

  RoomLog(std::string room, const Game& game, Recording recording, SaveState save_state,
          Instant now);

  /// For the next entry.
  void note(journal::Note note) { entry_.results.notes.push_back(std::move(note)); }
  void write_step(const World& world, std::span<const Command> commands, const Events& events,
                  Instant now);
  /// One of a referee's ticks. It only borrows the calls.
  void write_calls(std::vector<referee::Call>& calls, Instant now);
  /// Between two ticks, if there are any.
  void write_notes(Instant now);
  void finish(journal::Ending ending, Instant now);
  /// In place of that, for a room that has thrown. It drops what is not yet written, and does not
  /// touch the room's state.
  void abandon(const std::string& reason, Instant now);

  /// Between two ticks, once the room's world has the new game. There must be no gap.
  void change_game(const Game& before, const ServedGame& served, Instant now);

  /// Null if there is no journal.
  [[nodiscard]] const journal::Header* header() const {
    return recording_.recorder ? recording_.recorder->header().get() : nullptr;
  }
  [[nodiscard]] const std::string& instance() const { return recording_.instance; }
  /// Whether the journal is leaving ticks out.
  [[nodiscard]] bool in_gap() const { return gap_from_.has_value(); }
  /// As of its last entry.
  [[nodiscard]] journal::WallTime time() const { return entry_.results.time; }
  /// Whether the room must wait for the disk, as it keeps its results and its backlog is full.
  [[nodiscard]] bool stalled();
  [[nodiscard]] const journal::RoomMetadata& metadata() const { return metadata_; }
  [[nodiscard]] Tick tick() const { return entry_.results.tick; }
  /// Once this result is safe, so is all that has been written.
  [[nodiscard]] std::uint64_t safe_after() const { return mark_.sequence + (gap_from_ ? 1 : 0); }

 private:
  [[nodiscard]] journal::WallTime wall_time(Instant now) const {
    return recording_.time + std::chrono::floor<Duration>(now - opened_);
  }
  void write(Instant now, bool last);
  void commit(Instant now);
  void write_checkpoint(Instant now, journal::BlockKind kind = journal::BlockKind::checkpoint);

  std::string room_;
  std::shared_ptr<journal::Codec> codec_;  ///< Checkpoints share it, until they are encoded.
  Recording recording_;
  SaveState save_state_;
  Instant opened_;
  Instant last_checkpoint_;
  journal::RoomMetadata metadata_;
  journal::Mark mark_;
  std::optional<Tick> gap_from_;
  bool stalled_ = false;
  journal::Entry entry_;
};

}  // namespace riposte
