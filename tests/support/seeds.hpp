// Lets a seeded test run other seeds than its usual few.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace riposte::test {

/// Those that RIPOSTE_SEEDS names, or else these. Either is one seed, or FIRST-LAST.
inline std::vector<std::uint64_t> seeds_or(const char* usual) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
  const char* given = std::getenv("RIPOSTE_SEEDS");
  const std::string range = given != nullptr ? given : usual;
  const std::uint64_t first = std::stoull(range);
  std::vector<std::uint64_t> seeds(std::stoull(range.substr(range.find('-') + 1)) + 1 - first);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

}  // namespace riposte::test
