#include "journal/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/match.hpp"
#include "game_file/game_file.hpp"

namespace riposte::journal {

std::optional<Difference> Replay::take(const Item& item, Inquiry* inquiry) {
  return match(
      item, [&](const Header& header) { return load(header); },
      [&](const RoomCheckpoint& checkpoint) { return restore(checkpoint); },
      [&](const Entry& entry) { return step(entry, inquiry); },
      [&](const Fault& fault) {
        if (fault.kind == Fault::Kind::gap || fault.kind == Fault::Kind::missing) lose_track();
        return std::optional<Difference>();
      });
}

void Replay::lose_track() {
  world_.reset();
  referee_.reset();
}

void Replay::follow_rules() {
  if (!header_) return;
  const std::uint32_t recorded = header_->rules_version;
  const std::uint32_t version = knows_rules(recorded) ? recorded : rules_version;
  if (world_) world_->set_rules_version(version);
  if (referee_) referee_->set_rules_version(version);
}

std::optional<Difference> Replay::load(const Header& header) {
  const bool same_game = header_ && header_->game == header.game;
  header_ = header;
  follow_rules();
  if (same_game) return std::nullopt;

  LoadedGame game = restore_game(header.game);
  if (game && header.referee) game = game_of_referee((*game)->map);
  const std::shared_ptr<const Game> before = std::exchange(game_, game.value_or(nullptr));
  const std::optional<World> world = std::move(world_);
  lose_track();
  if (!game) return Difference{{}, "its game does not load: " + describe(game.error().front())};
  if (before) room_.renumber(*before, *game_);
  if (!world) return std::nullopt;

  // The room was patched here. The checkpoint that follows must be what that gives.
  std::vector<std::string> notes;
  auto patched = world->patched(game_, notes);
  if (!patched) {
    const Flaw& flaw = patched.error().front();
    return Difference{world->tick(), "its patch is refused: " + flaw.field + " " + flaw.problem};
  }
  world_ = std::move(*patched);
  return std::nullopt;
}

std::optional<Difference> Replay::restore(const RoomCheckpoint& checkpoint) {
  room_ = checkpoint.room;
  if (!steps_ || !game_) return std::nullopt;
  if (header_ && header_->referee) return restore_referee(checkpoint.world, *header_->referee);
  const Tick tick = world_ ? world_->tick() : Tick{};
  const auto saved = Checkpoint::decode(checkpoint.world, game_);
  if (!saved) return Difference{tick, "a checkpoint's bytes " + saved.error().problem};
  if (world_ && world_->save() == *saved) return std::nullopt;
  const bool was_running = std::exchange(world_, World(*saved)).has_value();
  follow_rules();
  if (!was_running) return std::nullopt;
  return Difference{tick, "the state is not that of the checkpoint after it"};
}

std::optional<Difference> Replay::step(const Entry& entry, Inquiry* inquiry) {
  room_.apply(entry);
  tick_ = entry.results.tick;
  if (referee_ && entry.inputs) return judge(entry, *entry.inputs, *referee_);
  if (!world_ || !entry.inputs) return std::nullopt;
  ++ticks_;
  const Events& recorded = entry.results.events;
  const Events& replayed = world_->step(entry.inputs->commands, inquiry);
  if (const auto [was, is] = std::ranges::mismatch(recorded, replayed);
      was != recorded.end() || is != replayed.end()) {
    return Difference{entry.results.tick, "the events differ",
                      was != recorded.end() ? std::optional(*was) : std::nullopt,
                      is != replayed.end() ? std::optional(*is) : std::nullopt};
  }
  if (!entry.inputs->hash) {
    ++unhashed_ticks_;
    return std::nullopt;
  }
  const std::uint64_t hash = world_->hash();
  if (hash == entry.inputs->hash) return std::nullopt;
  return Difference{entry.results.tick, fmt::format("the state's hash is {:016x}, not {:016x}",
                                                    hash, *entry.inputs->hash)};
}

std::optional<Difference> Replay::restore_referee(const std::string& bytes,
                                                  const referee::Options& options) {
  auto saved = referee::Referee::decode(bytes);
  if (!saved) return Difference{tick_, "a checkpoint's bytes " + saved.error().problem};
  const std::string state = saved->encode();  // In today's format.
  if (referee_ && referee_->encode() == state) return std::nullopt;
  const auto blank = referee::Referee::create(options);
  const bool restarted = blank && blank->encode() == state;
  saved->set_map(game_->map);
  const bool was_running = std::exchange(referee_, std::move(*saved)).has_value();
  follow_rules();
  if (!was_running || restarted) return std::nullopt;
  return Difference{tick_, "the state is not that of the checkpoint after it"};
}

std::optional<Difference> Replay::judge(const Entry& entry, const Inputs& inputs,
                                        referee::Referee& referee) {
  ++ticks_;
  std::vector<referee::Ruling> recorded;
  for (const Note& note : entry.results.notes) {
    if (const auto* judged = std::get_if<Judged>(&note)) recorded.push_back(judged->ruling);
  }
  std::vector<referee::Ruling> replayed;
  for (const referee::Call& call : inputs.calls) {
    if (auto ruling = referee.take(call).value_or(std::nullopt))
      replayed.push_back(std::move(*ruling));
  }
  if (recorded == replayed) return std::nullopt;
  return Difference{entry.results.tick, "the rulings differ"};
}

}  // namespace riposte::journal
