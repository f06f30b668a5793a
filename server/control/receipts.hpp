// Makes a batch that has a key apply once, however often it is sent.
#pragma once

#include "control/control_request.hpp"
#include "results/room_log.hpp"

namespace riposte {

/// Finishes the request if its batch cannot be taken, or has been already. Returns whether it did.
bool settle_at_once(ControlRequest& pending, const RoomLog& room_log);

/// For a batch that has its whole answer. It does nothing for one that has no key.
void note_receipt(ControlRequest& pending, RoomLog& room_log);

}  // namespace riposte
