#include "ops/process.hpp"

#include <sys/resource.h>
#include <unistd.h>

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

}  // namespace riposte::metrics
