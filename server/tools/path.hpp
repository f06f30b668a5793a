// `riposte path`: answers each line of JSON with the shortest path through a game's map and walls.
#pragma once

#include "riposte/world.hpp"
#include "tools/json_lines.hpp"

namespace riposte {

Answer path_line(const World& world, std::string_view text, std::uint64_t line);

/// Reads standard input if `file` is "-". Returns the exit status.
int run_path(std::shared_ptr<const Game> game, const std::string& file);

}  // namespace riposte
