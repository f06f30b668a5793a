// A journal is a folder with one folder for each room, which holds numbered segments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "journal/entry.hpp"

namespace riposte::journal {

namespace fs = std::filesystem;

// Small files that stand beside a room's segments.

/// The number of its last result, once the room has closed.
inline constexpr const char* closed_file = "closed";
/// A result's number.
inline constexpr const char* acknowledged_file = "acknowledged";
/// Why it was stopped or set aside. No server takes it up while this is there.
inline constexpr const char* failed_file = "failed";
/// The two addresses of the server that it has moved to, with a space between them.
inline constexpr const char* moved_file = "moved";
/// While this is there, none of its segments is deleted.
inline constexpr const char* held_file = "held";
/// Only there during its recovery, so one that is left over shows that a server died during that.
inline constexpr const char* recovering_file = "recovering";

/// Tells a room from others of its name. These sort by time, and are safe as names of folders.
std::string new_instance(const std::string& room, WallTime opened);
/// Such as "2026-03-01T12:00:00.000Z".
std::string format_time(WallTime time);

fs::path segment_path(const fs::path& room, std::uint64_t number);
/// 0 for a file that is no segment.
std::uint64_t segment_number(const fs::path& file);

// These two are oldest first, and empty if the folder cannot be read.

std::vector<fs::path> segments_in(const fs::path& room);
std::vector<fs::path> rooms_in(const fs::path& journal);

bool is_held(const fs::path& room);

std::optional<std::uint64_t> read_number(const fs::path& file);
std::optional<std::string> read_line(const fs::path& file);
/// These two replace the file whole or not at all.
bool write_line(const fs::path& file, const std::string& line);
inline bool write_number(const fs::path& file, std::uint64_t number) {
  return write_line(file, std::to_string(number));
}

}  // namespace riposte::journal
