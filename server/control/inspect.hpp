// Answers a backend's questions about a game's room, between two ticks.
#pragma once

#include "control/control_request.hpp"
#include "room/room.hpp"

namespace riposte {

std::optional<Problem> inspect(const v1::InspectRoom& request, Room& room,
                               v1::RoomInfo::Contents& out);
std::optional<Problem> query(const v1::Query& request, Room& room, v1::QueryAnswer& out);

}  // namespace riposte
