// Shares one room's work among the pool's threads that have nothing else to do.
#pragma once

#include "net/asio.hpp"
#include "room/room.hpp"

namespace riposte {

/// The calling thread works too, and waits only for parts that another has begun. So it ends even
/// if no other thread is ever free. It throws whatever a part throws, and lends the helpers its
/// memory budget.
Fanout fanout_over(asio::io_context& pool, unsigned threads);

}  // namespace riposte
