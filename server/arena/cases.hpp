// Looks players up for the arena. Each call reads all of those rooms from the disk.
#pragma once

#include <span>

#include "arena/recording.hpp"

namespace riposte::viewer {

/// As `Players`: those whose id or name holds that text.
Response read_players(std::span<const journal::fs::path> rooms, const std::string& text);
/// A `Case`.
Response read_case(std::span<const journal::fs::path> rooms, const std::string& player);
/// Its HTML file.
Response export_case(std::span<const journal::fs::path> rooms, const std::string& player);

}  // namespace riposte::viewer
