// Copies some of a room's ticks out of its journal, so that they can be run again elsewhere.
#pragma once

#include <map>
#include <set>
#include <string>

#include "journal/folder.hpp"

namespace riposte::journal {

/// Segments, by the names of their files.
using Excerpt = std::map<std::string, std::string>;

/// Whole blocks as they were written: from the last checkpoint at or before `first`, up to `last`.
Excerpt excerpt_of(const fs::path& room, Tick first, Tick last);

/// The ids of all players whom it names, and of a referee's casters and targets.
std::set<std::string> players_in(const Excerpt& excerpt);

}  // namespace riposte::journal
