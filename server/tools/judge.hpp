// `riposte judge`: answers each line of JSON with a verdict.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace riposte {

inline constexpr std::size_t max_judge_line = std::size_t{1} << 20U;

struct Answer {
  std::string json;
  bool bad = false;
};

Answer judge_line(std::string_view text, std::uint64_t line);

/// Reads standard input if `file` is "-". Returns the exit status.
int run_judge(const std::string& file);

}  // namespace riposte
