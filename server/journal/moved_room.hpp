// A whole room on its way to another server. Its bytes are a segment that holds only a header and a
// checkpoint.
#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "journal/room_metadata.hpp"
#include "riposte/world.hpp"

namespace riposte::journal {

struct MovedRoom {
  Header header;
  World world;
  RoomMetadata metadata;
};

std::string encode_moved_room(const Header& header, const World& world,
                              const RoomMetadata& metadata);
/// It loads the room's game, which is slow. A problem reads on from "checkpoint".
tl::expected<MovedRoom, std::string> decode_moved_room(std::string_view bytes);

}  // namespace riposte::journal
