#include "transport/descriptors.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace riposte {

std::uint64_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

bool is_reserved_descriptor(int descriptor) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  // The kernel always gives out the lowest that is free.
  return static_cast<rlim_t>(descriptor) >=
         limit.rlim_cur - std::min<rlim_t>(64, limit.rlim_cur / 4);
}

}  // namespace riposte
