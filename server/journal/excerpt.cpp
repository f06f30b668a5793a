#include "journal/excerpt.hpp"

#include <fstream>

#include "base/match.hpp"
#include "game_file/game_file.hpp"
#include "journal/block.hpp"
#include "journal/codec.hpp"

namespace riposte::journal {
namespace {

struct BlockPlace {
  std::size_t segment = 0;
  std::uint64_t offset = 0;
  Label label;
};

std::string read_part(const fs::path& file, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(size, '\0');
  std::ifstream in(file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(in.gcount()));
  return bytes;
}

/// Up to the first that is torn or damaged in each segment.
std::vector<BlockPlace> blocks_before(Tick last, const std::vector<fs::path>& segments) {
  std::vector<BlockPlace> blocks;
  for (std::size_t segment = 0; segment < segments.size(); ++segment) {
    std::error_code missing;
    const std::uint64_t size = fs::file_size(segments[segment], missing);
    std::uint64_t offset = 0;
    while (const auto label = read_label(read_part(segments[segment], offset, label_size))) {
      if (label->before.tick >= last) return blocks;
      if (offset + label_size + label->size > size) break;
      blocks.push_back({segment, offset, *label});
      offset += label_size + label->size;
    }
  }
  return blocks;
}

void add_players(const RoomMetadata& room, std::set<std::string>& players) {
  for (const auto& [entity, joined] : room.players) players.insert(joined.player);
  for (const auto& [entity, departure] : room.departed) players.insert(departure.player);
  for (const auto& [player, time] : room.kicked) players.insert(player);
  for (const auto& [player, score] : room.scores) players.insert(player);
  for (const auto& [character, staged] : room.characters.staged) players.insert(staged.player);
  for (const auto& [character, frozen] : room.characters.frozen) players.insert(frozen.player);
  for (const auto& [character, known] : room.characters.known) {
    players.insert(known.saved_for);
    if (known.answer) players.insert(known.answer->player);
    if (known.settled) players.insert(known.settled->player);
  }
}

void add_players(const Results& results, std::set<std::string>& players) {
  for (const auto& [entity, player] : results.players) players.insert(player);
  for (const Note& note : results.notes) {
    if (const auto* imported = std::get_if<Imported>(&note)) players.insert(imported->player);
    const auto* judged = std::get_if<Judged>(&note);
    if (judged == nullptr) continue;
    if (judged->caster) players.insert(std::to_string(*judged->caster));
    for (const referee::Target& target : judged->ruling.targets)
      players.insert(std::to_string(target.id));
  }
}

}  // namespace

std::set<std::string> players_in(const Excerpt& excerpt) {
  std::set<std::string> players;
  LoadedGame game = tl::unexpected(std::vector<Mistake>());
  Codec codec;
  const auto take = [&](const Record& record) {
    match(
        record, [&](const Header& header) { game = restore_game(header.game); },
        [&](const RoomCheckpoint& checkpoint) { add_players(checkpoint.room, players); },
        [&](const Entry& entry) { add_players(entry.results, players); });
  };
  for (const auto& [name, bytes] : excerpt) {
    for (std::string_view rest = bytes; const auto label = read_label(rest);) {
      if (const auto content = unpack(rest.substr(label_size, label->size)))
        static_cast<void>(codec.decode(*label, *content, take));
      if (label->kind == BlockKind::header) codec = game ? Codec(**game) : Codec();
      rest.remove_prefix(std::min(rest.size(), label_size + label->size));
    }
  }
  return players;
}

Excerpt excerpt_of(const fs::path& room, Tick first, Tick last) {
  const std::vector<fs::path> segments = segments_in(room);
  const std::vector<BlockPlace> blocks = blocks_before(last, segments);
  const BlockPlace* start = nullptr;
  for (const BlockPlace& block : blocks) {
    const bool is_checkpoint =
        block.label.kind != BlockKind::header && block.label.kind != BlockKind::entries;
    if (is_checkpoint && (start == nullptr || block.label.before.tick <= first)) start = &block;
  }
  Excerpt excerpt;
  for (const BlockPlace& block : blocks) {
    const bool wanted =
        start != nullptr && (&block >= start || (block.label.kind == BlockKind::header &&
                                                 block.segment == start->segment));
    const fs::path& file = segments[block.segment];
    if (wanted)
      excerpt[file.filename()] += read_part(file, block.offset, label_size + block.label.size);
  }
  return excerpt;
}

}  // namespace riposte::journal
