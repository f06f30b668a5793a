#include "journal/moved_room.hpp"

#include "journal/replay.hpp"

namespace riposte::journal {

std::string encode_moved_room(const Header& header, const World& world,
                              const RoomMetadata& metadata) {
  const Mark mark{world.tick()};
  std::string bytes;
  append_block(bytes, BlockKind::header, mark, encode(header));
  append_block(bytes, BlockKind::checkpoint, mark,
               Codec(world.game()).encode(RoomCheckpoint{world.save().encode(), metadata}));
  return bytes;
}

tl::expected<MovedRoom, std::string> decode_moved_room(std::string_view bytes) {
  const auto damaged = tl::unexpected<std::string>("is damaged, or from a later release");
  Replay replay;
  for (const BlockKind kind : {BlockKind::header, BlockKind::checkpoint}) {
    const std::optional<Label> label = read_label(bytes);
    if (!label || label->kind != kind || label->format != format_version) return damaged;
    const std::string_view frame = bytes.substr(label_size, label->size);
    bytes.remove_prefix(label_size + frame.size());
    const std::optional<std::string> content = unpack(frame);

    std::optional<Difference> failure;
    const auto take = [&](Record record) {
      std::visit([&](auto& item) { failure = replay.take(std::move(item)); }, record);
    };
    if (!content ||
        !(replay.game() ? Codec(*replay.game()) : Codec()).decode(*label, *content, take))
      return damaged;
    if (failure) return tl::unexpected("cannot be taken up: " + failure->what);
  }
  std::optional<World>& world = replay.world();
  if (!bytes.empty() || !world || !replay.room().frozen) return damaged;
  world->set_rules_version(rules_version);
  RoomMetadata metadata = replay.room();
  metadata.renumber(world->game(),
                    world->game());  // An id that the game lacks becomes one that it has.
  return MovedRoom{*replay.header(), std::move(*world), std::move(metadata)};
}

}  // namespace riposte::journal
