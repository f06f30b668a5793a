// Numbers a room's results, keeps its register, and hands each entry to the journal.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "journal/recorder.hpp"
#include "journal/register.hpp"
#include "riposte/world.hpp"
#include "room/schedule.hpp"

namespace riposte {

struct Recording {
  std::shared_ptr<journal::Recorder> recorder;  ///< Null if there is no journal.
  Duration checkpoint_interval{};
  journal::WallTime time{};  ///< As the room opens.
};

class Chronicle {
 public:
  Chronicle(std::string room, Recording recording, const World& world, Instant now);

  /// For the next entry.
  void note(journal::Note note) { entry_.results.notes.push_back(std::move(note)); }
  void write_step(const World& world, std::span<const Command> commands, const Events& events,
                  Instant now);
  /// Writes the last notes.
  void finish(const World& world, journal::Ending ending, Instant now);

 private:
  void write(const World& world, Instant now, bool last);
  void commit();
  void name_players();
  void write_checkpoint(const World& world, Instant now, bool after_gap);

  std::string room_;
  Recording recording_;
  Instant opened_;
  Instant last_checkpoint_;
  journal::Register register_;
  journal::Mark mark_;
  std::optional<Tick> gap_from_;

  journal::Entry entry_;
  std::vector<EntityId> named_;
  std::string bytes_;
};

}  // namespace riposte
