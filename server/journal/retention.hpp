// Counts a journal's bytes, and deletes its oldest segments to keep it under its cap.
#pragma once

#include <deque>
#include <map>
#include <utility>

#include "journal/folder.hpp"

namespace riposte::journal {

class Retention {
 public:
  /// Takes stock of what is there.
  Retention(const fs::path& journal, std::uint64_t cap);

  void open(const fs::path& room, bool keeps_results);
  void grow(std::uint64_t bytes) { size_ += bytes; }
  /// The room no longer needs these segments to recover: all but the one with that number.
  void retire(const fs::path& room, std::uint64_t but, std::uint64_t last_sequence);
  void acknowledge(const fs::path& room, std::uint64_t sequence);
  /// A held room loses no segment, and its old ones do not count towards the cap. Gives why that
  /// could not be stored, if it could not.
  std::string hold(const fs::path& room, bool held);

  void trim();
  /// The instances of the rooms that it has deleted whole, since it was last asked.
  std::vector<std::string> take_deleted() { return std::exchange(deleted_, {}); }
  [[nodiscard]] bool over_cap() const { return size_ > cap_ + held_size_; }
  /// Whether only unacknowledged results keep one of its segments from being deleted.
  [[nodiscard]] bool waits_for_backend(const fs::path& room) const;

 private:
  struct SegmentFile {
    fs::path file;
    std::uint64_t last_sequence = 0;
    fs::file_time_type written;
    std::uint64_t size = 0;
  };

  struct RoomFiles {
    std::deque<SegmentFile> retired;
    std::uint64_t last_retired = 0;  ///< Its number.
    bool keeps_results = false;
    std::uint64_t acknowledged = 0;
    bool held = false;

    [[nodiscard]] bool can_spare_one() const {
      return !held && !retired.empty() &&
             (!keeps_results || retired.front().last_sequence <= acknowledged);
    }
  };

  void take_stock(const fs::path& room);
  void set_held(RoomFiles& room, bool held);

  std::uint64_t cap_;
  std::uint64_t size_ = 0;
  std::uint64_t held_size_ = 0;
  std::map<fs::path, RoomFiles> rooms_;
  std::vector<std::string> deleted_;
};

}  // namespace riposte::journal
