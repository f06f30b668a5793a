#include "tools/test.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "text/text.hpp"
#include "tools/scenario/scenario.hpp"

namespace riposte {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_timeline = 200;

std::vector<fs::path> scenarios_in(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && entry.is_regular_file() && scenario::is_scenario(entry.path()))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void print(const fs::path& file, const scenario::Result& result, bool verbose) {
  const bool passed = result.mistakes.empty() && result.failures.empty();
  fmt::print("{} {}\n", passed ? "ok  " : "FAIL", printable(file.string()));
  for (const Mistake& mistake : result.mistakes) fmt::print("  {}\n", describe(mistake));
  for (const std::string& failure : result.failures) fmt::print("{}\n", failure);
  if ((passed && !verbose) || !result.mistakes.empty()) return;
  const std::size_t shown =
      verbose ? result.timeline.size() : std::min(result.timeline.size(), longest_timeline);
  fmt::print("  timeline{}\n", result.timeline.empty() ? ": nothing happened" : "");
  for (std::size_t i = 0; i < shown; ++i) fmt::print("  {}\n", result.timeline[i]);
  if (shown < result.timeline.size())
    fmt::print("    and {} more, which --verbose shows\n", result.timeline.size() - shown);
}

}  // namespace

int run_test(const std::vector<std::string>& paths, bool verbose) {
  int passed = 0;
  int failed = 0;
  bool unusable = false;
  for (const std::string& path : paths) {
    const std::vector<fs::path> files = scenarios_in(path);
    if (files.empty())
      fmt::print(stderr, "{}: holds no scenario, which is a .toml file with an \"expect\" list\n",
                 printable(path));
    unusable |= files.empty();
    for (const fs::path& file : files) {
      const scenario::Result result = scenario::run(file);
      print(file, result, verbose);
      unusable |= !result.mistakes.empty();
      ++(result.mistakes.empty() && result.failures.empty() ? passed : failed);
    }
  }
  fmt::print("{} passed, {} failed\n", passed, failed);
  if (unusable) return exit_status::unusable_input;
  return failed == 0 ? exit_status::done : exit_status::check_failed;
}

}  // namespace riposte
