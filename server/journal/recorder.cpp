#include "journal/recorder.hpp"

#include <algorithm>
#include <utility>

namespace riposte::journal {
namespace {

/// Damage costs the whole of its block.
constexpr std::size_t full_piece = std::size_t{1} << 20U;

}  // namespace

void Recorder::add_entry(std::string_view bytes, Mark before, Mark after, Instant now) {
  const std::scoped_lock lock(mutex_);
  if (pieces_.empty() || pieces_.back().kind != BlockKind::entries ||
      pieces_.back().content.size() >= full_piece) {
    pieces_.push_back({BlockKind::entries, before, after, std::string(bytes)});
    unwritten_.push_back(now);
  } else {
    pieces_.back().content += bytes;
    pieces_.back().after = after;
  }
  backlog_ += bytes.size();
}

void Recorder::add_checkpoint(std::function<std::string()> encode, Mark mark, BlockKind kind) {
  ++checkpoints_;
  const std::scoped_lock lock(mutex_);
  pieces_.push_back({kind, mark, mark, "", std::move(encode),
                     std::exchange(header_changed_, false) ? header_ : nullptr});
}

void Recorder::change_header(Header header) {
  header_ = std::make_shared<const Header>(std::move(header));
  header_changed_ = true;
}

void Recorder::finish(Ending ending) {
  {
    const std::scoped_lock lock(mutex_);
    requests_ = {true, ending};
  }
  wake_();
}

void Recorder::hurry() {
  {
    const std::scoped_lock lock(mutex_);
    requests_.hurried = true;
  }
  wake_();
}

std::optional<Recorder::Instant> Recorder::unwritten_since() const {
  const std::scoped_lock lock(mutex_);
  return unwritten_.empty() ? std::nullopt : std::optional(unwritten_.front());
}

Recorder::Requests Recorder::take(std::deque<Piece>& pieces, bool due) {
  const std::scoped_lock lock(mutex_);
  if (!due && !requests_.hurried) return requests_;
  std::ranges::move(pieces_, std::back_inserter(pieces));
  pieces_.clear();
  return {std::exchange(requests_.hurried, false), requests_.ending};
}

void Recorder::note_written(const Piece& piece) {
  if (piece.kind == BlockKind::entries) {
    backlog_ -= piece.content.size();
    const std::scoped_lock lock(mutex_);
    unwritten_.pop_front();
  } else {
    --checkpoints_;
  }
}

}  // namespace riposte::journal
