// Finds the rooms that a command about a journal is asked for.
#pragma once

#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "journal/replay.hpp"

namespace riposte::review {

struct Selection {
  std::string folder;    ///< A journal, or one room's folder.
  std::string room;      ///< A room's name or instance. All of them if empty.
  std::string shown_as;  ///< The case file from which the folder was unpacked, if any.
};

/// Their folders, oldest first. There is at least one.
tl::expected<std::vector<journal::fs::path>, std::string> find_rooms(const Selection& selection);

bool is_referee(const journal::fs::path& room);

/// Such as `room "main" (INSTANCE)`.
std::string title_of(const journal::fs::path& room);

/// Its player's name, or its number. It is safe to print.
std::string label_of(EntityId entity, const journal::RoomMetadata& room);

}  // namespace riposte::review
