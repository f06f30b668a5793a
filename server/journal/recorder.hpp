// The bounded queue from one room to the journal's thread. No call waits for the disk.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "journal/block.hpp"

namespace riposte::journal {

/// What becomes one block.
struct Piece {
  BlockKind kind{};
  Mark before;
  Mark after;
  std::string content;
  std::function<std::string()> encode;   ///< Gives a checkpoint's content, off the tick's thread.
  std::shared_ptr<const Header> header;  ///< If it is the first checkpoint under a new one.
};

enum class Ending : std::uint8_t {
  none,
  suspended,  ///< The next server takes the room up.
  closed,
};

class Recorder {
 public:
  using Instant = std::chrono::steady_clock::time_point;
  /// Called on the journal's thread, with all that is now safe on the disk.
  using OnDisk = std::function<void(Mark)>;

  Recorder(std::size_t max_backlog, std::function<void()> wake, Header header = {})
      : max_backlog_(max_backlog),
        wake_(std::move(wake)),
        header_(std::make_shared<const Header>(std::move(header))) {}

  [[nodiscard]] const std::shared_ptr<const Header>& header() const { return header_; }
  /// From the next checkpoint on, which starts a segment. That must come next.
  void change_header(Header header);

  /// If it throws, nothing has been added.
  void add_entry(std::string_view bytes, Mark before, Mark after, Instant now);
  void add_checkpoint(std::function<std::string()> encode, Mark mark, BlockKind kind);
  void finish(Ending ending);
  /// Asks for what it holds to be made safe at once.
  void hurry();

  /// The bytes of entries that are not yet written.
  [[nodiscard]] std::size_t backlog() const { return backlog_; }
  [[nodiscard]] bool full() const { return backlog_ >= max_backlog_; }
  [[nodiscard]] bool half_full() const { return backlog_ > max_backlog_ / 2; }
  [[nodiscard]] bool holds_checkpoint() const { return checkpoints_ > 0; }
  /// When the oldest entry that is not yet written was added.
  [[nodiscard]] std::optional<Instant> unwritten_since() const;

  // The rest is for the journal's thread.

  struct Requests {
    bool hurried = false;
    Ending ending{};
  };
  /// Unless they are `due` or hurried, the pieces stay and grow, and so compress better.
  Requests take(std::deque<Piece>& pieces, bool due);
  void note_written(const Piece& piece);

 private:
  std::size_t max_backlog_;
  std::function<void()> wake_;
  std::shared_ptr<const Header> header_;
  bool header_changed_ = false;
  std::atomic<std::size_t> backlog_ = 0;
  std::atomic<int> checkpoints_ = 0;

  mutable std::mutex mutex_;
  std::deque<Piece> pieces_;
  std::deque<Instant> unwritten_;  ///< When each such piece of entries was begun.
  Requests requests_;
};

}  // namespace riposte::journal
