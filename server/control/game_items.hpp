// Carries out a batch's items in a game's room.
#pragma once

#include "control/control_request.hpp"
#include "control/name_index.hpp"
#include "room/room.hpp"

namespace riposte {

/// Gives the command for the coming step, unless the item needs none and is done. A cast has no
/// sequence yet. A problem's field is a path within the item.
tl::expected<std::optional<Command>, Problem> carry_out(const v1::Item& item, Room& room,
                                                        NameIndex& names, v1::ItemAnswer& answer);

/// For a command that the world refused.
Problem problem_of(Refusal refusal, const v1::Item& item);

}  // namespace riposte
