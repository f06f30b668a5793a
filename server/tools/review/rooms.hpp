// Finds the rooms that a command about a journal is asked for.
#pragma once

#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "journal/replay.hpp"

namespace riposte::review {

struct Selection {
  std::string folder;  ///< A journal, or one room's folder.
  std::string room;    ///< A room's name or instance. All of them if empty.
};

/// Their folders, oldest first. There is at least one.
tl::expected<std::vector<journal::fs::path>, std::string> find_rooms(const Selection& selection);

/// Such as `room "main" (INSTANCE)`.
std::string title_of(const journal::fs::path& room);

/// Its player's name, or its number. It is safe to print.
std::string label_of(EntityId entity, const journal::RoomMetadata& room);

/// Prints faults on standard error, and keeps the exit status that they call for.
class FaultReporter {
 public:
  void note(const journal::Item& item);
  void note(const std::string& text, int status);
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_ = 0;
};

}  // namespace riposte::review
