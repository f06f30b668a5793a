#include "admin/live_venue.hpp"

#include "wire/geometry.hpp"

namespace riposte::viewer {

v1::Lobby LiveVenue::lobby() const {
  v1::Lobby lobby;
  lobby.set_web_port(web_port);
  lobby.set_needs_token(!vault_.current()->token_keys.empty());
  const std::shared_ptr<const Game> game = directory_.game();
  lobby.set_title(game->name);
  for (const Archetype& archetype : game->archetypes) {
    if (archetype.playable) lobby.add_playable(archetype.name);
  }
  int closed = 0;
  auto dossiers = directory_.list(true);
  std::ranges::reverse(dossiers);
  for (const auto& dossier : dossiers) {
    const Vitals vitals = dossier->vitals();
    const bool open = vitals.open();
    if (dossier->header.referee ||
        (!open && (dossier->folder.empty() || ++closed > most_closed_listed)))
      continue;
    v1::Room& room = *lobby.add_rooms();
    room.set_id(dossier->origin.room);
    room.set_instance(dossier->origin.instance);
    room.set_open(open);
    room.set_recorded(!dossier->folder.empty());
    room.set_players(vitals.players);
    room.set_entities(vitals.entities);
    wire::encode(vitals.grid_cell, *room.mutable_cell());
  }
  return lobby;
}

void LiveVenue::find_folder(const std::string& room, OnFolder then) {
  const auto dossier = directory_.find(room);
  if (!dossier) {
    then(tl::unexpected(no_room(room)));
  } else if (dossier->folder.empty()) {
    then(tl::unexpected(
        Problem{"not_found", "",
                "evidence is rebuilt from the journal; start the server with --journal DIR"}));
  } else {
    switchboard_.await_recent(dossier,
                              [dossier, then = std::move(then)] { then(dossier->folder); });
  }
}

std::optional<Problem> LiveVenue::spectate(const std::string& room, std::shared_ptr<Link> link) {
  const auto dossier = directory_.find(room);
  return dossier ? directory_.spectate(*dossier, std::move(link)) : no_room(room);
}

}  // namespace riposte::viewer
