// The worst case: 1,000 players in one spot, each of whom casts once a second.
#pragma once

namespace riposte::bench {

void register_pile();

}  // namespace riposte::bench
