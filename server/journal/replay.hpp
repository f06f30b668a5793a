// Runs a room's world or referee again from its journal, and holds it to what was recorded.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "journal/reader.hpp"
#include "riposte/world.hpp"

namespace riposte::journal {

/// The first way in which a tick, run again, is not as it was recorded.
struct Difference {
  Tick tick;
  std::string what;
  std::optional<Event> recorded;  ///< These two are for events that differ.
  std::optional<Event> replayed;
};

/// Whether this release can run ticks again under that rules version. It uses its own for any
/// other.
constexpr bool knows_rules(std::uint32_t version) {
  return 1 <= version && version <= rules_version;
}

/// It is blank, but for the map.
inline std::shared_ptr<const Game> game_of_referee(std::shared_ptr<const Map> map) {
  return std::make_shared<const Game>(Game{.map = std::move(map)});
}

class Replay {
 public:
  /// Without `steps` it only follows the game and the metadata.
  explicit Replay(bool steps = true) : steps_(steps) {}

  /// Takes each of a reader's items. After a difference it runs on from its own state.
  std::optional<Difference> take(const Item& item, Inquiry* inquiry = nullptr);

  /// Both are null before the first header, and the game is if it does not load. A referee's game
  /// is blank, but for its map.
  [[nodiscard]] const Header* header() const { return header_ ? &*header_ : nullptr; }
  [[nodiscard]] const std::shared_ptr<const Game>& game() const { return game_; }
  /// Empty until a checkpoint, and again from a missing tick until the next.
  [[nodiscard]] std::optional<World>& world() { return world_; }
  [[nodiscard]] const std::optional<referee::Referee>& referee() const { return referee_; }

  [[nodiscard]] const RoomMetadata& room() const { return room_; }
  /// How many ticks it has run again.
  [[nodiscard]] std::int64_t ticks() const { return ticks_; }
  /// Those of them whose state could not be checked by its hash, as they are of format 1.
  [[nodiscard]] std::int64_t unhashed_ticks() const { return unhashed_ticks_; }

 private:
  std::optional<Difference> load(const Header& header);
  std::optional<Difference> restore(const RoomCheckpoint& checkpoint);
  std::optional<Difference> step(const Entry& entry, Inquiry* inquiry);
  std::optional<Difference> restore_referee(const std::string& bytes,
                                            const referee::Options& options);
  std::optional<Difference> judge(const Entry& entry, const Inputs& inputs,
                                  referee::Referee& referee);
  void follow_rules();
  void lose_track();

  bool steps_;
  std::optional<Header> header_;
  std::shared_ptr<const Game> game_;
  std::optional<World> world_;
  std::optional<referee::Referee> referee_;
  Tick tick_;  ///< Of the last entry.
  RoomMetadata room_;
  std::int64_t ticks_ = 0;
  std::int64_t unhashed_ticks_ = 0;
};

}  // namespace riposte::journal
