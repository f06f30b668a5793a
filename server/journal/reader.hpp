// Reads one room's segments in order. It reports what it cannot read, and goes on past it.
#pragma once

#include <algorithm>
#include <deque>
#include <fstream>
#include <functional>
#include <optional>
#include <variant>

#include "journal/codec.hpp"
#include "journal/folder.hpp"

namespace riposte::journal {

struct Fault {
  enum class Kind : std::uint8_t {
    torn,     ///< A write was cut off, or is still under way.
    gap,      ///< The server said that it could not record these ticks, or they were undone.
    damaged,  ///< Bytes that are not as they were written.
    missing,  ///< Ticks or results that should be there.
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
  explicit Reader(const fs::path& room);

  // These come before the first read. Reading then starts at the header of that place's segment.
  // Where there is no such place, it starts at the beginning.

  /// To the last checkpoint at or before that tick, whose mark it gives.
  std::optional<Mark> seek_checkpoint(Tick tick);
  /// To no later than the result after that one.
  void seek_result(std::uint64_t sequence);

  std::optional<Item> next();
  /// After the last checkpoint or entry that it gave.
  [[nodiscard]] Mark mark() const { return mark_.value_or(Mark{}); }
  /// The last result that the room is known to have reached. After damage, it can be past the mark.
  [[nodiscard]] std::uint64_t last_result() const {
    return std::max({mark().sequence, labelled_, acknowledged_});
  }

 private:
  friend std::optional<Header> read_header(const fs::path& room);

  std::optional<Mark> seek(const std::function<bool(Mark)>& early_enough, bool to_checkpoint);
  void open(std::size_t index);
  std::string read(std::uint64_t offset, std::uint64_t size);
  std::uint64_t find_label_after(std::uint64_t offset);
  void read_block();
  void follow_on(const Label& label);
  bool decode(const Label& label, std::string_view content);
  void load_names();
  void check_end();
  void report(Fault::Kind kind, std::uint64_t offset, const std::string& what);

  fs::path room_;
  std::uint64_t acknowledged_;  ///< It is read first, since a server may be writing on.
  std::vector<fs::path> segments_;
  std::size_t opened_ = 0;  ///< How many of them.
  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::uint64_t offset_ = 0;
  std::uint64_t skip_to_ = 0;  ///< After the header.
  std::optional<Mark> mark_;
  std::uint64_t labelled_ = 0;  ///< The last result that any block's label has said came before it.
  std::deque<Item> ready_;
  bool end_checked_ = false;

  std::optional<std::vector<SourceFile>> game_files_;  ///< Of the last header.
  bool names_loaded_ = false;                          ///< From those.
  Codec codec_;
};

/// The first that can be read.
std::optional<Header> read_header(const fs::path& room);
std::uint64_t read_last_result(const fs::path& room);
/// Where a segment begins.
std::optional<Mark> read_first_mark(const fs::path& segment);

}  // namespace riposte::journal
