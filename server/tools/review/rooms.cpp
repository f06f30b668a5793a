#include "tools/review/rooms.hpp"

#include <set>

#include <fmt/format.h>

#include "config/spelling.hpp"
#include "text/text.hpp"

namespace riposte::review {

namespace fs = journal::fs;

tl::expected<std::vector<fs::path>, std::string> find_rooms(const Selection& selection) {
  fs::path folder = selection.folder;
  std::error_code error;
  if (journal::segment_number(folder) != 0) folder = fs::absolute(folder, error).parent_path();
  const fs::directory_iterator listing(folder, error);
  if (error) return tl::unexpected(printable(folder.string()) + ": " + error.message());

  std::vector<fs::path> rooms = journal::segments_in(folder).empty()
                                    ? journal::rooms_in(folder)
                                    : std::vector{fs::canonical(folder, error)};
  if (rooms.empty()) {
    return tl::unexpected(printable(folder.string()) +
                          ": holds no room; give the folder that `serve --journal` wrote to");
  }
  if (selection.room.empty()) return rooms;

  std::set<std::string> others;
  std::erase_if(rooms, [&](const fs::path& room) {
    const std::string name = journal::read_header(room).value_or(journal::Header{}).room;
    others.insert(name);
    return name != selection.room && room.filename() != selection.room;
  });
  if (!rooms.empty()) return rooms;
  const std::vector<std::string_view> names(others.begin(), others.end());
  return tl::unexpected(fmt::format("--room: unknown room {}; {}", in_quotes(selection.room),
                                    suggestion(selection.room, names)));
}

bool is_referee(const fs::path& room) {
  return journal::read_header(room).value_or(journal::Header{}).referee.has_value();
}

std::string title_of(const fs::path& room) {
  return fmt::format("room {} ({})",
                     in_quotes(journal::read_header(room).value_or(journal::Header{}).room),
                     printable(room.filename().string()));
}

std::string label_of(EntityId entity, const journal::RoomMetadata& room) {
  const std::string* player = room.player_of(entity);
  if (player != nullptr && !player->empty()) return printable(*player);
  return entity == EntityId::none ? "nobody"
                                  : fmt::format("#{}", static_cast<std::uint64_t>(entity));
}

}  // namespace riposte::review
