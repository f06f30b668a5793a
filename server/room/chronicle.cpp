#include "room/chronicle.hpp"

#include <algorithm>

#include "common/codec.hpp"
#include "log/log.hpp"

namespace riposte {

using namespace journal;  // NOLINT(google-build-using-namespace)

Chronicle::Chronicle(std::string room, Recording recording, const World& world, Instant now)
    : room_(std::move(room)), recording_(std::move(recording)), opened_(now), mark_{world.tick()} {
  if (recording_.recorder) write_checkpoint(world, now, false);
}

void Chronicle::write_step(const World& world, std::span<const Command> commands,
                           const Events& events, Instant now) {
  entry_.results.events = events;
  if (recording_.recorder) {
    Inputs& inputs = entry_.inputs ? *entry_.inputs : entry_.inputs.emplace();
    inputs.commands.assign(commands.begin(), commands.end());
    inputs.hash = world.hash();
  }
  write(world, now, false);
}

void Chronicle::finish(const World& world, Ending ending, Instant now) {
  entry_.inputs.reset();
  write(world, now, true);
  if (recording_.recorder) recording_.recorder->finish(ending);
}

void Chronicle::write(const World& world, Instant now, bool last) {
  Results& results = entry_.results;
  results.tick = world.tick();
  results.time = recording_.time + std::chrono::floor<Duration>(now - opened_);
  register_.apply(entry_);

  const Recorder* recorder = recording_.recorder.get();
  // A gap lasts until the backlog has gone, so that a slow disk does not chop it into many.
  if (!last && recorder != nullptr && (gap_from_ ? recorder->backlog() > 0 : recorder->full())) {
    if (!gap_from_) log::error("journal_gap", {{"room", room_}, {"tick", results.tick.count}});
    gap_from_ = gap_from_.value_or(results.tick);
  } else if (const auto from = std::exchange(gap_from_, std::nullopt)) {
    mark_.tick = results.tick;
    write_checkpoint(world, now, true);
    entry_.inputs.reset();
    results.events.clear();
    if (!last) results.notes.clear();
    results.notes.insert(results.notes.begin(), Gap{*from});
    commit();
  } else {
    commit();
    if (recorder != nullptr && !recorder->holds_checkpoint() &&
        now - last_checkpoint_ >= recording_.checkpoint_interval && !last)
      write_checkpoint(world, now, false);
  }
  results.notes.clear();
  results.events.clear();
}

void Chronicle::commit() {
  entry_.results.first = mark_.sequence + 1;
  const Mark before = std::exchange(mark_, entry_.results.end());
  if (!recording_.recorder) return;
  name_players();
  bytes_.clear();
  Encoder encoder(bytes_);
  encoder.put(entry_.results);
  encoder.put(entry_.inputs);
  recording_.recorder->add_entry(bytes_, before, mark_);
}

void Chronicle::name_players() {
  Results& results = entry_.results;
  named_.clear();
  results.for_each([&](std::uint64_t, const auto& result) { list_entities(result, named_); });
  std::ranges::sort(named_);
  named_.erase(std::ranges::unique(named_).begin(), named_.end());
  results.players.clear();
  for (const EntityId entity : named_) {
    if (const std::string* player = register_.player_of(entity))
      results.players.emplace_back(entity, *player);
  }
}

void Chronicle::write_checkpoint(const World& world, Instant now, bool after_gap) {
  last_checkpoint_ = now;
  recording_.recorder->add_checkpoint(
      [saved = world.save(), room = register_] {
        return to_bytes(RoomCheckpoint{saved.encode(), room});
      },
      mark_, after_gap);
}

}  // namespace riposte
