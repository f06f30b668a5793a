#include "results/room_log.hpp"

#include "ops/log.hpp"

namespace riposte {

RoomLog::RoomLog(std::string room, const Game& game, Recording recording, SaveState save_state,
                 Instant now)
    : room_(std::move(room)),
      codec_(std::make_shared<journal::Codec>(game)),
      recording_(std::move(recording)),
      save_state_(std::move(save_state)),
      opened_(now) {
  auto recovered = std::exchange(recording_.recovered, std::nullopt);
  if (recovered) std::tie(mark_, metadata_) = std::move(*recovered);
  entry_.results.tick = mark_.tick;
  entry_.results.time = wall_time(now);
  if (recording_.recorder) write_checkpoint(now);
  if (!recovered) return;
  if (mark_.sequence == 0) note(journal::Created{});  // It has come from another server.
  note(journal::Recovered{metadata_.epoch + 1});
  write_notes(now);
}

void RoomLog::write_step(const World& world, std::span<const Command> commands,
                         const Events& events, Instant now) {
  entry_.results.tick = world.tick();
  entry_.results.events = events;
  if (recording_.recorder) {
    journal::Inputs& inputs = entry_.inputs ? *entry_.inputs : entry_.inputs.emplace();
    inputs.commands.assign(commands.begin(), commands.end());
    inputs.hash = world.hash();
  }
  write(now, false);
}

void RoomLog::write_calls(std::vector<referee::Call>& calls, Instant now) {
  entry_.results.tick += Tick{1};
  if (recording_.recorder) entry_.inputs = journal::Inputs{.calls = std::move(calls)};
  write(now, false);
  if (entry_.inputs) calls = std::move(entry_.inputs->calls);
}

void RoomLog::write_notes(Instant now) {
  if (entry_.results.notes.empty() && !gap_from_) return;
  entry_.inputs.reset();
  write(now, false);
}

void RoomLog::finish(journal::Ending ending, Instant now) {
  entry_.inputs.reset();
  write(now, true);
  if (recording_.feed && ending == journal::Ending::closed) recording_.feed->end();
  if (!recording_.recorder) return;
  // The next server then has no tick to run again.
  if (ending == journal::Ending::suspended) write_checkpoint(now);
  recording_.recorder->finish(ending);
}

void RoomLog::abandon(const std::string& reason, Instant now) {
  if (recording_.feed) recording_.feed->skip_to(mark_.sequence);
  entry_ = {{.tick = mark_.tick, .time = wall_time(now)}};
  if (gap_from_) note(journal::Gap{*gap_from_});
  note(journal::Closed{reason, true});
  commit(now);
  if (recording_.recorder) recording_.recorder->finish(journal::Ending::closed);
}

void RoomLog::change_game(const Game& before, const ServedGame& served, Instant now) {
  const Game& game = *served.game;
  codec_ = std::make_shared<journal::Codec>(game);
  metadata_.renumber(before, game);
  if (recording_.feed) recording_.feed->set_game(served.game);
  if (!recording_.recorder) return;
  journal::Header next = *header();
  next.game = served.files;
  next.language = game.scripts ? game.scripts->language : "";
  recording_.recorder->change_header(std::move(next));
  write_checkpoint(now);
}

bool RoomLog::stalled() {
  const journal::Recorder* recorder = recording_.recorder.get();
  if (recorder == nullptr || !recording_.keeps_results) return false;
  const bool stalled = stalled_ ? recorder->half_full() : recorder->full();
  if (std::exchange(stalled_, stalled) != stalled)
    log::write(stalled ? log::Level::error : log::Level::info,
               stalled ? "room_stalled" : "room_unstalled",
               {{"room", room_}, {"tick", tick().count}});
  return stalled;
}

void RoomLog::write(Instant now, bool last) {
  journal::Results& results = entry_.results;
  results.time = wall_time(now);
  metadata_.apply(entry_);

  const journal::Recorder* recorder = recording_.recorder.get();
  const bool can_skip = !last && recorder != nullptr && !recording_.keeps_results;
  // A gap lasts until the backlog has gone, so that a slow disk does not chop it into many.
  if (can_skip && (gap_from_ ? recorder->backlog() > 0 : recorder->full())) {
    if (!gap_from_) log::error("journal_gap", {{"room", room_}, {"tick", results.tick.count}});
    gap_from_ = gap_from_.value_or(results.tick);
  } else if (const auto from = std::exchange(gap_from_, std::nullopt)) {
    mark_.tick = results.tick;
    write_checkpoint(now, journal::BlockKind::checkpoint_after_gap);
    entry_.inputs.reset();
    results.events.clear();
    if (!last) results.notes.clear();
    results.notes.insert(results.notes.begin(), journal::Gap{*from});
    commit(now);
  } else {
    commit(now);
    if (recorder != nullptr && !recorder->holds_checkpoint() &&
        now - last_checkpoint_ >= recording_.checkpoint_interval && !last)
      write_checkpoint(now);
  }
  results.notes.clear();
  results.events.clear();
  if (constexpr std::size_t huge = 200'000; results.events.capacity() > huge)
    results.events = Events();
}

void RoomLog::commit(Instant now) {
  entry_.results.first = mark_.sequence + 1;
  const journal::Mark before = mark_;
  const journal::Mark after = entry_.results.end();
  journal::name_players(entry_.results, metadata_);
  const auto [whole, results] = codec_->encode(entry_);
  // The journal has it first, or a backend that waits for it would hurry the disk too soon.
  if (recording_.recorder) recording_.recorder->add_entry(whole, before, after, now);
  mark_ = after;
  if (recording_.feed && mark_.sequence > before.sequence)
    recording_.feed->add(results, mark_.sequence);
}

void RoomLog::write_checkpoint(Instant now, journal::BlockKind kind) {
  last_checkpoint_ = now;
  recording_.recorder->add_checkpoint(
      [encode = save_state_(), room = metadata_, codec = codec_] {
        return codec->encode(journal::RoomCheckpoint{encode(), room});
      },
      mark_, kind);
}

}  // namespace riposte
