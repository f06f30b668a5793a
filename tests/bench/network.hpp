// A whole server under 1,000 clients, beside the floor that its sockets set.
#pragma once

namespace riposte::bench {

/// Registers `network/SCENE`.
void register_network();

}  // namespace riposte::bench
