// Stops the program on a bug of our own, in every build type.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace riposte {

[[noreturn]] inline void fail_assertion(const char* condition, const char* file, int line) {
  static_cast<void>(std::fprintf(stderr, "%s:%d: bug: %s does not hold\n", file, line, condition));
  std::abort();
}

}  // namespace riposte

#define RIPOSTE_ASSERT(condition) \
  ((condition) ? void() : ::riposte::fail_assertion(#condition, __FILE__, __LINE__))
