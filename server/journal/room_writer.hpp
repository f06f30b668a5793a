// Writes one room's pieces to its segments. What the disk refuses waits, and is tried again.
#pragma once

#include <chrono>
#include <memory>

#include "journal/file.hpp"
#include "journal/recorder.hpp"
#include "journal/retention.hpp"

namespace riposte::journal {

class RoomWriter {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// It starts a new segment, after any that the folder holds.
  RoomWriter(fs::path folder, std::uint64_t segment_size, std::shared_ptr<Recorder> recorder,
             Recorder::OnDisk on_disk);

  /// Returns whether the room has ended and all of it is safe.
  bool work(Retention& retention, Instant now, bool due);

 private:
  /// These give what went wrong, or nothing.
  std::string write_waiting(Retention& retention);
  std::string start_segment(Mark mark);
  std::string write_tail(Retention& retention);
  std::string sync(Retention& retention);
  /// Fails if the first piece is a checkpoint for which there is no memory, and has been dropped.
  bool encode_front();
  void note_health(const std::string& failure, Instant now);

  fs::path folder_;
  std::shared_ptr<const Header> header_;
  std::uint64_t segment_size_;
  std::shared_ptr<Recorder> recorder_;
  Recorder::OnDisk on_disk_;

  std::deque<Piece> waiting_;
  /// The first of them has been encoded. It stays in the backlog until the disk has taken it.
  bool front_in_tail_ = false;
  Recorder::Requests requests_;
  File file_;
  std::uint64_t number_ = 0;  ///< Of the open segment.
  std::uint64_t synced_ = 0;  ///< Its bytes that are safe.
  /// The bytes after those. A failed sync can drop them from the kernel, so they are kept.
  std::string tail_;
  std::size_t written_ = 0;  ///< Of the tail.
  Mark tail_end_;
  Mark segment_start_;
  Instant synced_at_;
  bool failing_ = false;
  Instant next_try_;
};

}  // namespace riposte::journal
