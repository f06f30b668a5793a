// `riposte test`: runs scenario files, and folders of them.
#pragma once

#include <string>
#include <vector>

namespace riposte {

/// Returns the exit status.
int run_test(const std::vector<std::string>& paths, bool verbose);

}  // namespace riposte
