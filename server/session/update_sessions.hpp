// Makes and sends a tick's updates for many sessions.
#pragma once

#include "session/session.hpp"

namespace riposte {

/// Comes first. If that many sessions will read most of the snapshot between them, it loads far
/// sooner from end to end than in their order.
void load_for_updates(const TickSnapshot& snapshot, std::size_t sessions);

/// Several threads can call it at once, with different sessions.
void update_sessions(std::span<Session* const> sessions, const UpdateContext& context);

}  // namespace riposte
