// Events, to and from their messages. On the wire, a `CommandRefused` names its input's sequence.
#pragma once

#include <optional>
#include <string>

#include "riposte/events.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/writer.hpp"

namespace riposte::wire {

/// A spawn and a despawn have no message, since snapshots show them. Nor has a violation, which
/// would teach a cheat where the limits lie.
void encode(const Event& event, v1::Event& out);
/// As a field of an update.
void append_event(Writer& out, const Event& event);

/// Empty for a backend's message, and for a kind that is newer than this code.
std::optional<Event> decode(const v1::Event& event);

/// Such as "not_reading".
std::string name_of(v1::Farewell::Reason reason);

}  // namespace riposte::wire
