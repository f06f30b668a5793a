#include "journal/retention.hpp"

#include <cerrno>

#include "journal/file.hpp"
#include "journal/reader.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte::journal {
namespace {

std::uint64_t size_of(const fs::path& file) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(file, error);
  return error ? 0 : size;
}

}  // namespace

Retention::Retention(const fs::path& journal, std::uint64_t cap) : cap_(cap) {
  for (const fs::path& room : rooms_in(journal)) take_stock(room);
}

void Retention::take_stock(const fs::path& room) {
  for (const fs::path& segment : segments_in(room)) size_ += size_of(segment);
  // What cannot be read may be a later release's, so it is left alone.
  const auto header = read_header(room);
  const auto closed = read_number(room / closed_file);
  if (!header || !closed) return;
  open(room, header->keeps_results);
  retire(room, 0, *closed);
}

void Retention::open(const fs::path& room, bool keeps_results) {
  RoomFiles& known = rooms_[room];
  known.keeps_results = keeps_results;
  known.acknowledged = read_number(room / acknowledged_file).value_or(0);
  set_held(known, is_held(room));
}

void Retention::set_held(RoomFiles& room, bool held) {
  if (std::exchange(room.held, held) == held) return;
  for (const SegmentFile& segment : room.retired)
    held_size_ = held ? held_size_ + segment.size : held_size_ - segment.size;
}

std::string Retention::hold(const fs::path& room, bool held) {
  std::error_code error;
  if (segments_in(room).empty()) return "it has nothing on the disk";
  if (!held) {
    fs::remove(room / held_file, error);
  } else if (!write_line(room / held_file, "")) {
    error.assign(errno, std::generic_category());
  }
  if (const int refusal = error ? error.value() : sync_path(room); refusal != 0)
    return system_message(refusal);
  if (const auto known = rooms_.find(room); known != rooms_.end()) set_held(known->second, held);
  return "";
}

void Retention::retire(const fs::path& room, std::uint64_t but, std::uint64_t last_sequence) {
  RoomFiles& known = rooms_[room];
  const std::vector<fs::path> files = segments_in(room);
  for (auto file = files.begin(); file != files.end(); ++file) {
    const std::uint64_t number = segment_number(*file);
    if (number <= known.last_retired || number == but) continue;
    const auto next = file + 1 == files.end() ? std::nullopt : read_first_mark(file[1]);
    std::error_code ignored;
    known.retired.push_back({*file, next ? next->sequence : last_sequence,
                             fs::last_write_time(*file, ignored), size_of(*file)});
    if (known.held) held_size_ += known.retired.back().size;
    known.last_retired = number;
  }
}

void Retention::acknowledge(const fs::path& room, std::uint64_t sequence) {
  const auto known = rooms_.find(room);
  if (known == rooms_.end() || sequence <= known->second.acknowledged) return;
  known->second.acknowledged = sequence;
  // If this is lost, the results are only kept for longer.
  write_number(room / acknowledged_file, sequence);
}

bool Retention::waits_for_backend(const fs::path& room) const {
  const auto known = rooms_.find(room);
  return known != rooms_.end() && !known->second.held && !known->second.retired.empty() &&
         !known->second.can_spare_one();
}

void Retention::trim() {
  while (over_cap()) {
    auto oldest = rooms_.end();
    for (auto room = rooms_.begin(); room != rooms_.end(); ++room) {
      if (room->second.can_spare_one() &&
          (oldest == rooms_.end() ||
           room->second.retired.front().written < oldest->second.retired.front().written))
        oldest = room;
    }
    if (oldest == rooms_.end()) return;

    const fs::path file = oldest->second.retired.front().file;
    oldest->second.retired.pop_front();
    const std::uint64_t size = size_of(file);
    std::error_code error;
    if (fs::remove(file, error)) size_ -= std::min(size, size_);
    log::write(error ? log::Level::warning : log::Level::debug, "journal_rotated",
               {{"file", file.string()}, {"error", error ? error.message() : ""}});
    if (!segments_in(oldest->first).empty()) continue;
    for (const char* name :
         {closed_file, acknowledged_file, failed_file, moved_file, recovering_file})
      fs::remove(oldest->first / name, error);
    fs::remove(oldest->first, error);
    deleted_.push_back(oldest->first.filename());
    rooms_.erase(oldest);
  }
}

}  // namespace riposte::journal
