#include "ops/process.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace riposte::metrics {

Usage read_usage() {
  Usage usage{.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  if (std::ifstream("/proc/self/statm") >> mapped >> resident)
    usage.resident_bytes = resident * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) usage.max_descriptors = limit.rlim_cur;

  std::error_code error;
  for (std::filesystem::directory_iterator file("/proc/self/fd", error), end; !error && file != end;
       file.increment(error))
    ++usage.descriptors;
  // Listing them takes one too.
  if (error == std::errc::too_many_files_open) usage.descriptors = usage.max_descriptors;
  return usage;
}

std::uint64_t usable_memory() {
  auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  // Its control group, under either version. With no limit, the file holds no number.
  std::string group;
  for (std::ifstream groups("/proc/self/cgroup");
       std::getline(groups, group) && !group.starts_with("0::");) {
  }
  const std::string own = "/sys/fs/cgroup" + group.substr(group.rfind(':') + 1) + "/memory.max";
  for (const char* file :
       {own.c_str(), "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(file) >> limit) least = std::min(least, limit);
  }
  return least;
}

}  // namespace riposte::metrics
