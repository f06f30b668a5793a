// `riposte judge`: answers each line of JSON with a verdict.
#pragma once

#include "tools/json_lines.hpp"

namespace riposte {

Answer judge_line(std::string_view text, std::uint64_t line);

/// Reads standard input if `file` is "-". Returns the exit status.
int run_judge(const std::string& file);

}  // namespace riposte
