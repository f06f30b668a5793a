#include "journal/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "common/match.hpp"
#include "game_file/game_file.hpp"

namespace riposte::journal {

std::optional<Difference> Replay::take(const Item& item, Inquiry* inquiry) {
  return match(
      item, [&](const Header& header) { return load(header); },
      [&](const RoomCheckpoint& checkpoint) { return restore(checkpoint); },
      [&](const Entry& entry) { return step(entry, inquiry); },
      [&](const Fault& fault) {
        if (fault.kind == Fault::Kind::gap || fault.kind == Fault::Kind::missing) world_.reset();
        return std::optional<Difference>();
      });
}

std::optional<Difference> Replay::load(const Header& header) {
  const bool same_game = header_ && header_->game == header.game;
  if (!same_game || header_->rules_version != header.rules_version) world_.reset();
  header_ = header;
  if (same_game) return std::nullopt;
  const LoadedGame game = restore_game(header.game);
  game_ = game.value_or(nullptr);
  if (game) return std::nullopt;
  return Difference{{}, "its game does not load: " + describe(game.error().front())};
}

std::optional<Difference> Replay::restore(const RoomCheckpoint& checkpoint) {
  room_ = checkpoint.room;
  if (!steps_ || !game_) return std::nullopt;
  const Tick tick = world_ ? world_->tick() : Tick{};
  const auto saved = Checkpoint::decode(checkpoint.world, game_);
  if (!saved) return Difference{tick, "a checkpoint's bytes " + saved.error().problem};
  if (world_ && world_->save() == *saved) return std::nullopt;
  if (!std::exchange(world_, World(*saved))) return std::nullopt;
  return Difference{tick, "the state is not that of the checkpoint after it"};
}

std::optional<Difference> Replay::step(const Entry& entry, Inquiry* inquiry) {
  room_.apply(entry);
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
  const std::uint64_t hash = world_->hash();
  if (hash == entry.inputs->hash) return std::nullopt;
  return Difference{entry.results.tick, fmt::format("the state's hash is {:016x}, not {:016x}",
                                                    hash, entry.inputs->hash)};
}

}  // namespace riposte::journal
