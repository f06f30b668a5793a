// The figures that must hold, each taken within one run.
#pragma once

#include <map>
#include <string>

namespace riposte::bench {

/// By benchmark: its CPU time in milliseconds, as "time", and its counters.
using Figures = std::map<std::string, std::map<std::string, double>>;

/// Prints those that were measured, and says whether all of them hold.
bool print_targets(const Figures& figures);

}  // namespace riposte::bench
