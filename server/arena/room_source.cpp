#include "arena/room_source.hpp"

#include "text/text.hpp"

namespace riposte::viewer {

Problem no_room(const std::string& room) {
  return {"not_found", "room", "there is no room " + in_quotes(room)};
}

std::vector<journal::fs::path> RecordedRooms::folders() const {
  auto folders = review::find_rooms(selection_).value_or(std::vector<journal::fs::path>());
  std::ranges::reverse(folders);
  return folders;
}

v1::Lobby RecordedRooms::lobby() const {
  v1::Lobby lobby;
  lobby.set_title(printable(selection_.folder));
  for (const journal::fs::path& folder : folders()) {
    const auto header = journal::read_header(folder);
    if (!header || header->referee) continue;
    v1::Room& room = *lobby.add_rooms();
    room.set_id(header->room);
    room.set_instance(folder.filename().string());
    room.set_recorded(true);
    if (lobby.rooms_size() == most_closed_listed) break;
  }
  return lobby;
}

void RecordedRooms::find_folder(const std::string& room, OnFolder then) {
  for (const journal::fs::path& folder : folders()) {
    if (folder.filename() != room) continue;
    then(folder);
    return;
  }
  then(tl::unexpected(no_room(room)));
}

std::optional<Problem> RecordedRooms::spectate(const std::string& /*room*/,
                                               std::shared_ptr<Transport> /*transport*/) {
  return room_is_closed();
}

}  // namespace riposte::viewer
