#include "journal/folder.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <random>

#include <fmt/format.h>

namespace riposte::journal {
namespace {

constexpr std::string_view extension = ".journal";

template <class Predicate>
std::vector<fs::path> list(const fs::path& folder, const Predicate& wanted) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (wanted(entry->path())) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::string format_time(WallTime time) {
  namespace chrono = std::chrono;
  const auto days = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date{chrono::sys_days(days)};
  const chrono::hh_mm_ss clock(time % chrono::days(1));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

std::string new_instance(const std::string& room, WallTime opened) {
  const auto is_plain = [](char letter) {
    return ('0' <= letter && letter <= '9') || ('a' <= letter && letter <= 'z') ||
           ('A' <= letter && letter <= 'Z');
  };
  std::string time = format_time(opened);
  std::erase_if(time, std::not_fn(is_plain));
  std::string name = room.substr(0, 32);
  std::ranges::replace_if(name, std::not_fn(is_plain), '_');
  return fmt::format("{}-{}-{:08x}", time, name, std::random_device()());
}

fs::path segment_path(const fs::path& room, std::uint64_t number) {
  return room / fmt::format("{:08}{}", number, extension);
}

std::uint64_t segment_number(const fs::path& file) {
  const std::string name = file.filename().string();
  const std::string_view text = name;
  std::uint64_t number = 0;
  const char* rest = std::from_chars(text.begin(), text.end(), number).ptr;
  return std::string_view(rest, text.end()) == extension ? number : 0;
}

std::vector<fs::path> segments_in(const fs::path& room) {
  return list(room, [](const fs::path& file) { return segment_number(file) != 0; });
}

std::vector<fs::path> rooms_in(const fs::path& journal) {
  return list(journal, [](const fs::path& folder) { return !segments_in(folder).empty(); });
}

bool is_held(const fs::path& room) {
  std::error_code ignored;
  return fs::exists(room / held_file, ignored);
}

std::optional<std::uint64_t> read_number(const fs::path& file) {
  std::uint64_t number = 0;
  return std::ifstream(file) >> number ? std::optional(number) : std::nullopt;
}

std::optional<std::string> read_line(const fs::path& file) {
  std::ifstream in(file);
  if (!in) return std::nullopt;
  std::string line;
  std::getline(in, line);
  return line;
}

bool write_line(const fs::path& file, const std::string& line) {
  const fs::path draft = fs::path(file) += ".new";
  if (!(std::ofstream(draft) << line << '\n' << std::flush)) return false;
  std::error_code error;
  fs::rename(draft, file, error);
  return !error;
}

}  // namespace riposte::journal
