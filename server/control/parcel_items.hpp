// Carries out the items of a batch that export, import and hand off characters.
#pragma once

#include <optional>

#include "control/control_request.hpp"
#include "room/room.hpp"

namespace riposte {

/// The answer to such an item waits for the journal's disk.
bool is_about_parcel(const v1::Item& item);
/// If it asks for a hand-off that is under way already, it gets the same parcel again.
bool repeat_hand_off(const v1::Item& item, Room& room, v1::ItemAnswer& answer);
/// `subject` is the item's entity, or a blank view. A problem's field is a path within the action.
std::optional<Problem> carry_out_parcel_item(const v1::Item& item, const EntityView& subject,
                                             Room& room, v1::ItemAnswer& answer);
/// After the tick: gives an import the id of its entity, if that is in the world.
void add_imported_entity(Room& room, v1::ItemAnswer& answer);

}  // namespace riposte
