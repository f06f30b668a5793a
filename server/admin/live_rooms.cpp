#include "admin/live_rooms.hpp"

#include "wire/geometry.hpp"

namespace riposte::viewer {

v1::Lobby LiveRooms::lobby() const {
  v1::Lobby lobby;
  lobby.set_web_port(web_port);
  lobby.set_web_address(web_address);
  lobby.set_needs_token(!credential_store_.current()->token_keys.empty());
  const std::shared_ptr<const Game> game = directory_.game();
  lobby.set_title(game->name);
  for (const Archetype& archetype : game->archetypes) {
    if (archetype.playable) lobby.add_playable(archetype.name);
  }
  for (std::size_t i = 0; i + game->npc_teams < game->teams.size(); ++i)
    lobby.add_teams(game->teams[i]);
  lobby.set_recorded(directory_.has_journal());
  int closed = 0;
  auto room_infos = directory_.list(true);
  std::ranges::reverse(room_infos);
  for (const auto& room_info : room_infos) {
    const RoomStats stats = room_info->stats();
    const bool open = stats.open();
    const bool referee = room_info->header.referee.has_value();
    if ((room_info->folder.empty() && (referee || !open)) ||
        (!open && ++closed > most_closed_listed))
      continue;
    v1::Room& room = *lobby.add_rooms();
    room.set_id(room_info->origin.room);
    room.set_instance(room_info->origin.instance);
    room.set_open(open);
    room.set_referee(referee);
    room.set_recorded(!room_info->folder.empty());
    room.set_players(stats.players);
    room.set_entities(stats.entities);
    wire::encode(stats.grid_cell, *room.mutable_cell());
  }
  return lobby;
}

std::shared_ptr<const Game> LiveRooms::game_of(const std::string& room) const {
  const auto room_info = directory_.find(room);
  return room_info ? room_info->game() : nullptr;
}

std::vector<journal::fs::path> LiveRooms::folders() const {
  std::vector<journal::fs::path> folders;
  for (const auto& room_info : directory_.list(true)) {
    if (!room_info->folder.empty()) folders.push_back(room_info->folder);
  }
  std::ranges::sort(folders);
  return folders;
}

void LiveRooms::find_folder(const std::string& room, OnFolder then) {
  const auto room_info = directory_.find(room);
  if (!room_info) {
    then(tl::unexpected(no_room(room)));
  } else if (room_info->folder.empty()) {
    then(tl::unexpected(
        Problem{"not_found", "",
                "evidence is rebuilt from the journal; start the server with --journal DIR"}));
  } else {
    router_.await_recent(room_info,
                         [room_info, then = std::move(then)] { then(room_info->folder); });
  }
}

std::optional<Problem> LiveRooms::spectate(const std::string& room,
                                           std::shared_ptr<Transport> transport) {
  const auto room_info = directory_.find(room);
  return room_info ? directory_.spectate(*room_info, transport) : no_room(room);
}

}  // namespace riposte::viewer
