#include "journal/rollback.hpp"

#include <algorithm>

#include "journal/replay.hpp"
#include "riposte/publication.hpp"
#include "script/program.hpp"

namespace riposte::journal {
namespace {

/// A room as it is to go on.
struct RolledBackRoom {
  Header header;
  Codec codec;
  RoomCheckpoint checkpoint;
  Entry entry;  ///< It tells the backend.
  Mark end;
};

template <class... Kinds>
bool is_any_of(const Note& note) {
  return (std::holds_alternative<Kinds>(note) || ...);
}

/// Who has gone or been sent here, which tickets are good and which ids have been used must stay as
/// they last were.
Entry lasting_part_of(Entry entry) {
  std::erase_if(entry.results.notes, [](const Note& note) {
    return !is_any_of<Left, Resumed, Recovered, Paused, Lingering, Exported, Imported, Settled>(
        note);
  });
  entry.results.events.clear();
  return entry;
}

/// Gives the deaths and respawns on the way.
Events run_past(Tick last, World& world, const RoomMetadata& room) {
  world.set_rules_version(rules_version);
  std::vector<Command> commands;
  commands.reserve(room.players.size());
  for (const auto& [entity, player] : room.players) commands.emplace_back(Walk{entity});
  Events lives;
  while (world.tick() <= last) {
    std::ranges::copy_if(
        world.step(std::exchange(commands, {})), std::back_inserter(lives), [](const Event& event) {
          return std::holds_alternative<Died>(event) || std::holds_alternative<Respawned>(event);
        });
  }
  Publication().update(world);  // A server must be able to show it, too.
  return lives;
}

/// The reader is about to give a header and a checkpoint. Empty if that is damaged.
std::optional<RolledBackRoom> roll_back_to(Reader& reader, Mark mark) {
  Replay replay;
  std::optional<Item> item;
  while ((item = reader.next()) && std::holds_alternative<Header>(*item)) replay.take(*item);
  if (item) replay.take(*item);
  std::optional<World>& world = replay.world();
  if (!world) return std::nullopt;

  RoomMetadata room = replay.room();
  while ((item = reader.next())) {
    if (auto* entry = std::get_if<Entry>(&*item)) room.apply(lasting_part_of(std::move(*entry)));
  }
  const Mark end{std::max(reader.mark().tick, mark.tick), reader.last_result()};
  Results results{
      .time = std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch()),
      .first = end.sequence + 1,
      .notes = {Gap{mark.tick + Tick{1}, true}},
      .events = run_past(end.tick, *world, room)};
  results.tick = world->tick();
  name_players(results, room);
  return RolledBackRoom{
      *replay.header(), Codec(*replay.game()), {world->save().encode(), room}, {results}, end};
}

void write_rolled_back(RolledBackRoom room, const std::string& instance, Journal& journal) {
  room.header.rules_version = rules_version;
  room.header.release = RIPOSTE_VERSION;
  if (!room.header.language.empty()) room.header.language = script::language();
  const auto recorder = journal.record(instance, room.header);
  const Mark before{room.entry.results.tick, room.end.sequence};
  recorder->add_checkpoint([bytes = room.codec.encode(room.checkpoint)] { return bytes; }, before,
                           BlockKind::checkpoint_after_rollback);
  recorder->add_entry(room.codec.encode(room.entry).whole, before, room.entry.results.end(),
                      std::chrono::steady_clock::now());
  recorder->finish(Ending::suspended);
}

}  // namespace

tl::expected<Rollback, std::string> roll_back(const fs::path& room, Tick latest, Journal& journal) {
  std::string problem = "it has no checkpoint that early";
  for (;;) {
    Reader reader(room);
    const std::optional<Mark> mark = reader.seek_checkpoint(latest);
    if (!mark) return tl::unexpected(problem);
    try {
      if (auto rolled_back = roll_back_to(reader, *mark)) {
        const Rollback done{*mark, rolled_back->end};
        write_rolled_back(std::move(*rolled_back), room.filename(), journal);
        return done;
      }
      problem = "none of its checkpoints can be loaded";
    } catch (const std::exception& error) {
      problem = std::string("none of its checkpoints runs: ") + error.what();
    }
    latest = mark->tick - Tick{1};
  }
}

}  // namespace riposte::journal
