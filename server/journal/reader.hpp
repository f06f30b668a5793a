// Reads one room's segments in order. It reports what it cannot read, and goes on past it.
#pragma once

#include <deque>
#include <fstream>
#include <functional>
#include <optional>
#include <variant>

#include "journal/block.hpp"
#include "journal/folder.hpp"
#include "journal/register.hpp"

namespace riposte::journal {

struct Fault {
  enum class Kind : std::uint8_t {
    torn,     ///< A write was cut off, or is still under way.
    gap,      ///< The server said that it could not record these ticks.
    damaged,  ///< Bytes that are not as they were written.
    missing,  ///< Ticks that should be there.
    too_new,
  };

  Kind kind{};
  std::string text;  ///< With its place.

  /// It is no news: the journal is as the server left it.
  [[nodiscard]] bool expected() const { return kind == Kind::torn || kind == Kind::gap; }
};

using Item = std::variant<Header, RoomCheckpoint, Entry, Fault>;

class Reader {
 public:
  explicit Reader(const fs::path& room) : segments_(segments_in(room)) {}

  // These come before the first read. Reading then starts at the header of that place's segment.
  // Where there is no such place, it starts at the beginning.

  /// To the last checkpoint at or before that tick.
  void seek_checkpoint(Tick tick);
  /// To no later than the result after that one.
  void seek_result(std::uint64_t sequence);

  std::optional<Item> next();
  /// After the last checkpoint or entry that it gave.
  [[nodiscard]] Mark mark() const { return mark_.value_or(Mark{}); }

 private:
  void seek(const std::function<bool(Mark)>& early_enough, bool to_checkpoint);
  void open(std::size_t index);
  std::string read(std::uint64_t offset, std::uint64_t size);
  std::uint64_t find_label_after(std::uint64_t offset);
  void read_block();
  void follow_on(const Label& label);
  bool decode(BlockKind kind, std::string_view content);
  void report(Fault::Kind kind, std::uint64_t offset, const std::string& what);

  std::vector<fs::path> segments_;
  std::size_t opened_ = 0;  ///< How many of them.
  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::uint64_t offset_ = 0;
  std::uint64_t skip_to_ = 0;  ///< After the header.
  std::optional<Mark> mark_;
  std::deque<Item> ready_;
};

/// The first that can be read.
std::optional<Header> read_header(const fs::path& room);
/// Where a segment begins.
std::optional<Mark> read_first_mark(const fs::path& segment);

}  // namespace riposte::journal
