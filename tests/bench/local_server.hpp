// A whole server on one thread of this process, with the casts of the collision benchmarks.
#pragma once

#include <filesystem>
#include <memory>

#include "app/server.hpp"

namespace riposte::bench {

/// Its skills are a sector, a rect, a triangle and a circle. Players spawn within `radius` metres
/// of the origin. It throws if it cannot start.
std::unique_ptr<Server> start_local_server(double radius, int tick_rate,
                                           const std::filesystem::path& journal = {});

}  // namespace riposte::bench
