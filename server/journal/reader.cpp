#include "journal/reader.hpp"

#include <cerrno>

#include <fmt/format.h>

#include "game_file/game_file.hpp"
#include "text/text.hpp"

namespace riposte::journal {

Reader::Reader(const fs::path& room)
    : room_(room),
      acknowledged_(read_number(room / acknowledged_file).value_or(0)),
      segments_(segments_in(room)) {}

void Reader::open(std::size_t index) {
  opened_ = index + 1;
  offset_ = 0;
  std::error_code error;
  size_ = fs::file_size(segments_[index], error);
  file_ = std::ifstream(segments_[index], std::ios::binary);
  if (!error && file_) return;
  size_ = 0;
  report(Fault::Kind::damaged, 0,
         "cannot be read: " + (error ? error.message() : system_message(errno)));
}

std::string Reader::read(std::uint64_t offset, std::uint64_t size) {
  std::string bytes(std::min(size, size_ - std::min(offset, size_)), '\0');
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(file_.gcount()));
  return bytes;
}

std::uint64_t Reader::find_label_after(std::uint64_t offset) {
  constexpr std::uint64_t stride = 65'536;
  for (++offset; offset < size_; offset += stride) {
    const std::string bytes = read(offset, stride + label_size);
    for (std::size_t at = bytes.find(label_start); at < stride;
         at = bytes.find(label_start, at + 1)) {
      if (read_label(std::string_view(bytes).substr(at))) return offset + at;
    }
  }
  return size_;
}

void Reader::report(Fault::Kind kind, std::uint64_t offset, const std::string& what) {
  ready_.emplace_back(Fault{
      kind,
      fmt::format("{}, byte {}: {}", printable(segments_[opened_ - 1].string()), offset, what)});
}

std::optional<Mark> Reader::seek(const std::function<bool(Mark)>& early_enough,
                                 bool to_checkpoint) {
  std::optional<Mark> found;
  for (std::size_t index = segments_.size(); index-- > 0 && skip_to_ == 0;) {
    open(index);
    while (offset_ < size_) {
      const auto label = read_label(read(offset_, label_size));
      if (label && !early_enough(label->before)) break;
      const std::uint64_t end =
          label ? offset_ + label_size + label->size : find_label_after(offset_);
      if (label && end <= size_ && label->kind != BlockKind::header &&
          (label->kind != BlockKind::entries) == to_checkpoint) {
        skip_to_ = offset_;
        found = label->before;
      }
      offset_ = end;
    }
  }
  ready_.clear();
  offset_ = 0;
  if (skip_to_ == 0) opened_ = size_ = 0;
  return found;
}

std::optional<Mark> Reader::seek_checkpoint(Tick tick) {
  return seek([&](Mark mark) { return mark.tick <= tick; }, true);
}

void Reader::seek_result(std::uint64_t sequence) {
  seek([&](Mark mark) { return mark.sequence <= sequence; }, false);
}

void Reader::follow_on(const Label& label) {
  if (label.kind == BlockKind::header) return;
  const Mark last = std::exchange(mark_, label.before).value_or(label.before);
  if (last == label.before) return;
  const std::string ticks =
      fmt::format("ticks {} to {}", last.tick.count + 1, label.before.tick.count);
  if (label.kind == BlockKind::checkpoint_after_rollback) {
    report(Fault::Kind::gap, offset_,
           fmt::format("the room was rolled back after tick {}, and goes on from here",
                       last.tick.count));
  } else if (label.kind == BlockKind::checkpoint_after_gap &&
             last.sequence == label.before.sequence) {
    report(Fault::Kind::gap, offset_, ticks + " were not recorded, as the disk did not take them");
  } else {
    report(Fault::Kind::missing, offset_,
           (last.tick < label.before.tick ? ticks : "some results") + " are missing before this");
  }
}

void Reader::load_names() {
  // The segment's own header may be damaged.
  if (!game_files_) game_files_ = read_header(room_).value_or(Header{}).game;
  const LoadedGame game = restore_game(*game_files_);
  codec_ = game ? Codec(**game) : Codec();
  names_loaded_ = true;
}

bool Reader::decode(const Label& label, std::string_view content) {
  if (label.kind != BlockKind::header && label.format > 1 && !names_loaded_) load_names();
  return codec_.decode(label, content, [&](Record record) {
    if (const auto* header = std::get_if<Header>(&record);
        header != nullptr && header->game != game_files_) {
      game_files_ = header->game;
      names_loaded_ = false;
    }
    std::visit([&](auto& item) { ready_.emplace_back(std::move(item)); }, record);
  });
}

void Reader::read_block() {
  const std::uint64_t start = offset_;
  const auto label = read_label(read(start, label_size));
  const std::uint64_t end = label ? start + label_size + label->size : find_label_after(start);
  if (label) labelled_ = std::max(labelled_, label->before.sequence);
  // After a power cut, a file can end in zeros where its last writes should be.
  const auto blank = [&] {
    return read(start, end - start).find_first_not_of('\0') == std::string::npos;
  };
  if (end > size_ || (!label && end == size_ && (end - start < label_size || blank()))) {
    report(Fault::Kind::torn, start,
           fmt::format("the last {} bytes are a torn write", size_ - start));
  } else if (label && (label->format > format_version ||
                       label->kind > BlockKind::checkpoint_after_rollback)) {
    report(Fault::Kind::too_new, start,
           fmt::format("it has format {}, and this release reads up to {}", label->format,
                       format_version));
    skip_to_ = size_;
  } else if (const auto content =
                 label ? unpack(read(start + label_size, label->size)) : std::nullopt) {
    follow_on(*label);
    if (!decode(*label, *content))
      report(Fault::Kind::too_new, start, "it holds something that this release does not know");
  } else {
    report(Fault::Kind::damaged, start, fmt::format("{} bytes are damaged", end - start));
  }
  offset_ = std::max(end, std::exchange(skip_to_, 0));
}

void Reader::check_end() {
  if (segments_.empty() || mark().sequence >= acknowledged_) return;
  report(Fault::Kind::missing, size_,
         fmt::format("results {} to {} were acknowledged, but cannot be read here",
                     mark().sequence + 1, acknowledged_));
}

std::optional<Item> Reader::next() {
  while (ready_.empty()) {
    if (offset_ < size_) {
      read_block();
    } else if (opened_ < segments_.size()) {
      open(opened_);
    } else if (!std::exchange(end_checked_, true)) {
      check_end();
    } else {
      return std::nullopt;
    }
  }
  Item item = std::move(ready_.front());
  ready_.pop_front();
  if (const auto* entry = std::get_if<Entry>(&item)) mark_ = entry->results.end();
  return item;
}

std::optional<Header> read_header(const fs::path& room) {
  Reader reader(room);
  reader.game_files_.emplace();  // It has no use for names, and must not look for them in turn.
  while (auto item = reader.next()) {
    if (auto* header = std::get_if<Header>(&*item)) return std::move(*header);
  }
  return std::nullopt;
}

std::uint64_t read_last_result(const fs::path& room) {
  Reader reader(room);
  reader.seek_result(UINT64_MAX);
  while (reader.next()) {
  }
  return reader.last_result();
}

std::optional<Mark> read_first_mark(const fs::path& segment) {
  std::string bytes(label_size, '\0');
  std::ifstream(segment, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  const auto label = read_label(bytes);
  return label ? std::optional(label->before) : std::nullopt;
}

}  // namespace riposte::journal
