// Reads the [status.NAME] tables.
#pragma once

#include "game_file/names.hpp"

namespace riposte {

Traits read_traits(const std::vector<Node>& words);
Status read_status(const std::string& name, const Node& node, const Names& names);

/// Each trait is also a status of the same name, unless the file has one of its own.
std::vector<Status> declare_built_in_statuses(Names& names);

}  // namespace riposte
