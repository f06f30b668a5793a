// Searches beside Detour's, as paths/RANGE/ENGINE, and a step of NPCs that chase, as
// chase/BODIES/GROUND.
#pragma once

#include <string>

namespace riposte::bench {

/// The searches are on that map file, or on the countryside if its name is empty.
void register_paths(const std::string& map_file);
void register_chases();

}  // namespace riposte::bench
