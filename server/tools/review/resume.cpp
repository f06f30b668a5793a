#include "tools/review/resume.hpp"

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "journal/recovery.hpp"
#include "journal/rollback.hpp"
#include "text/text.hpp"

namespace riposte::review {
namespace {

using journal::fs::path;

bool is_set_aside(const path& room) {
  return journal::read_line(room / journal::failed_file) ||
         journal::read_line(room / journal::recovering_file);
}

bool is_damaged(const path& room) {
  const auto header = journal::read_header(room);
  return header && !journal::read_number(room / journal::closed_file) &&
         !journal::recover(room, *header).problem.empty();
}

tl::expected<void, std::string> clear_marks(const path& room) {
  // `failed` goes last, so that a room is never left looking as if it had closed.
  for (const char* name : {journal::closed_file, journal::recovering_file, journal::failed_file}) {
    std::error_code error;
    journal::fs::remove(room / name, error);
    if (error) return tl::unexpected(printable((room / name).string()) + ": " + error.message());
  }
  return {};
}

tl::expected<void, std::string> retry_rooms(std::span<const path> rooms) {
  for (const path& room : rooms) {
    if (!is_set_aside(room))
      return tl::unexpected(title_of(room) + " is damaged, and cannot be recovered as it is");
    if (auto cleared = clear_marks(room); !cleared) return cleared;
    fmt::print("{}: the next server will try to recover it, with nothing undone\n", title_of(room));
  }
  return {};
}

tl::expected<void, std::string> roll_back_room(const path& room, Tick latest,
                                               journal::Journal& writer) {
  const auto done = journal::roll_back(room, latest, writer);
  if (!done) return tl::unexpected(title_of(room) + ": " + printable(done.error()));
  if (!writer.finish())
    return tl::unexpected(title_of(room) + ": the disk does not take its new segment");
  if (auto cleared = clear_marks(room); !cleared) return cleared;
  const auto [checkpoint, end] = *done;
  fmt::print(
      "{}: the next server will resume it from its checkpoint of tick {}, which undoes {} ticks "
      "and {} results\n",
      title_of(room), checkpoint.tick.count, (end.tick - checkpoint.tick).count,
      end.sequence - checkpoint.sequence);
  return {};
}

tl::expected<void, std::string> resume_rooms(const Selection& selection,
                                             const ResumeOptions& options) {
  auto rooms = find_rooms(selection);
  if (!rooms) return tl::unexpected(rooms.error());
  const path folder = rooms->front().parent_path();
  // It must delete nothing, since it does not know the server's --journal-size.
  const auto writer = journal::Journal::open({.folder = folder, .max_size = UINT64_MAX});
  if (!writer) return tl::unexpected(printable(folder.string()) + ": " + writer.error());

  std::erase_if(*rooms, [](const path& room) { return !is_set_aside(room) && !is_damaged(room); });
  if (rooms->empty())
    return tl::unexpected<std::string>(
        "there is nothing to resume: no room that was chosen has failed or is damaged");
  // A referee's room starts empty, so it has nothing to undo.
  if (options.retry || (rooms->size() == 1 && is_referee(rooms->front())))
    return retry_rooms(*rooms);
  if (rooms->size() == 1) return roll_back_room(rooms->front(), Tick(options.tick), **writer);
  std::string choices = "choose one of these with --room, by the name in brackets:";
  for (const path& room : *rooms) choices += "\n  " + title_of(room);
  return tl::unexpected(choices);
}

}  // namespace

int run_resume(const Selection& selection, const ResumeOptions& options) {
  const auto done = resume_rooms(selection, options);
  if (!done) fmt::print(stderr, "{}\n", done.error());
  return done ? exit_status::done : exit_status::unusable_input;
}

}  // namespace riposte::review
