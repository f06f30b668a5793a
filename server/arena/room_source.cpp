#include "arena/room_source.hpp"

#include "text/text.hpp"

namespace riposte::viewer {

Problem no_room(const std::string& room) {
  return {"not_found", "room", "there is no room " + in_quotes(room)};
}

std::vector<journal::fs::path> RecordedRooms::folders() const {
  return review::find_rooms(selection_).value_or(std::vector<journal::fs::path>());
}

v1::Lobby RecordedRooms::lobby() const {
  v1::Lobby lobby;
  lobby.set_title(printable(selection_.shown_as.empty() ? selection_.folder : selection_.shown_as));
  lobby.set_recorded(true);
  std::vector<journal::fs::path> latest_first = folders();
  std::ranges::reverse(latest_first);
  for (const journal::fs::path& folder : latest_first) {
    const auto header = journal::read_header(folder);
    if (!header) continue;
    v1::Room& room = *lobby.add_rooms();
    room.set_id(header->room);
    room.set_instance(folder.filename().string());
    room.set_recorded(true);
    room.set_referee(header->referee.has_value());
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
