#include "tools/review/rooms.hpp"

#include <set>

#include <fmt/format.h>

#include "config/exit_status.hpp"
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

void FaultReporter::note(const journal::Item& item) {
  const auto* fault = std::get_if<journal::Fault>(&item);
  if (fault == nullptr) return;
  const int status = fault->kind == journal::Fault::Kind::too_new ? exit_status::unusable_input
                                                                  : exit_status::check_failed;
  note(fault->text, fault->expected() ? exit_status::done : status);
}

void FaultReporter::note(const std::string& text, int status) {
  constexpr std::size_t most_kept = 20;
  if (!quiet_) fmt::print(stderr, "{}\n", text);
  if (status != exit_status::done && faults_.size() < most_kept) faults_.push_back(text);
  status_ = std::max(status_, status);
}

}  // namespace riposte::review
