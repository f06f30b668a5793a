#include "journal/room_writer.hpp"

#include <fcntl.h>

#include "journal/codec.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte::journal {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_tries = 250ms;
/// What a power cut can cost a room whose results nobody waits for.
constexpr auto time_between_syncs = 10s;
constexpr std::size_t longest_tail = std::size_t{1} << 20U;

std::string words_for(int error) { return error == 0 ? "" : system_message(error); }

}  // namespace

RoomWriter::RoomWriter(fs::path folder, std::uint64_t segment_size,
                       std::shared_ptr<Recorder> recorder, Recorder::OnDisk on_disk)
    : folder_(std::move(folder)),
      header_(recorder->header()),
      segment_size_(segment_size),
      recorder_(std::move(recorder)),
      on_disk_(std::move(on_disk)) {}

bool RoomWriter::work(Retention& retention, Instant now, bool due) {
  const Recorder::Requests requests = recorder_->take(waiting_, due);
  requests_ = {requests_.hurried || requests.hurried, requests.ending};
  if ((!due && !requests_.hurried) || now < next_try_) return false;
  if (number_ == 0) retention.open(folder_, header_->keeps_results);

  std::string failure;
  try {
    failure = write_waiting(retention);
  } catch (const std::bad_alloc&) {
    failure = "the server is out of memory";
  }
  if (failure.empty() && (requests_.hurried || synced_ == 0 || tail_.size() > longest_tail ||
                          now > synced_at_ + time_between_syncs)) {
    failure = sync(retention);
    synced_at_ = now;
  }
  note_health(failure, now);
  if (!failure.empty()) return false;
  requests_.hurried = false;
  if (requests_.ending == Ending::closed) {
    // If this is lost, the next server finds the end in the segments.
    write_number(folder_ / closed_file, tail_end_.sequence);
    retention.retire(folder_, 0, tail_end_.sequence);
  }
  return requests_.ending != Ending::none;
}

std::string RoomWriter::write_waiting(Retention& retention) {
  std::string failure = write_tail(retention);
  // A disk that takes writes and fails syncs must not draw the backlog into the unbounded tail.
  if (failure.empty() && failing_) failure = sync(retention);
  while (failure.empty() && !waiting_.empty()) {
    if (!encode_front()) continue;
    const Piece& piece = waiting_.front();
    if (piece.header) header_ = piece.header;
    const bool rotates = piece.header || !file_.is_open() ||
                         synced_ + tail_.size() >= segment_size_ || retention.over_cap();
    if (piece.kind != BlockKind::entries && rotates) {
      failure = sync(retention);
      if (failure.empty() && retention.over_cap() && retention.waits_for_backend(folder_))
        failure = "unacknowledged results fill the journal (--journal-size)";
      if (failure.empty()) failure = start_segment(piece.before);
      if (!failure.empty()) break;
    }
    append_block(tail_, piece.kind, piece.before, piece.content);
    tail_end_ = piece.after;
    front_in_tail_ = true;
    failure = write_tail(retention);
  }
  return failure;
}

bool RoomWriter::encode_front() {
  Piece& piece = waiting_.front();
  if (!piece.encode) return true;
  try {
    piece.content = piece.encode();
    piece.encode = nullptr;
    return true;
  } catch (const std::bad_alloc&) {
    // The entries after any other can be replayed from an earlier one.
    if (!file_.is_open() || piece.header || piece.kind != BlockKind::checkpoint) throw;
  }
  log::error("checkpoint_skipped",
             {{"room", header_->room}, {"error", "the server is out of memory"}});
  recorder_->note_written(piece);
  waiting_.pop_front();
  return false;
}

std::string RoomWriter::start_segment(Mark mark) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) return error.message();
  const std::vector<fs::path> earlier = segments_in(folder_);
  const std::uint64_t number =
      std::max(number_, earlier.empty() ? 0 : segment_number(earlier.back())) + 1;
  if (const int refusal = file_.open(segment_path(folder_, number), O_WRONLY | O_CREAT | O_EXCL))
    return words_for(refusal);
  number_ = number;
  synced_ = 0;
  segment_start_ = mark;
  append_block(tail_, BlockKind::header, mark, encode(*header_));
  return "";
}

std::string RoomWriter::write_tail(Retention& retention) {
  const int error = file_.write_at(synced_ + written_, std::string_view(tail_).substr(written_));
  if (error != 0) return words_for(error);
  retention.grow(tail_.size() - std::exchange(written_, tail_.size()));
  if (std::exchange(front_in_tail_, false)) {
    recorder_->note_written(waiting_.front());
    waiting_.pop_front();
  }
  return "";
}

std::string RoomWriter::sync(Retention& retention) {
  if (tail_.empty()) return "";
  // After a failed sync the kernel holds the pages to be clean, so they are written again.
  int error = failing_ ? file_.write_at(synced_, tail_) : 0;
  if (error == 0) error = file_.sync();
  const bool is_new = synced_ == 0;
  if (error == 0 && is_new) error = sync_path(folder_);
  if (error == 0 && is_new) error = sync_path(folder_.parent_path());
  if (error != 0) return words_for(error);

  synced_ += std::exchange(tail_, {}).size();
  written_ = 0;
  if (is_new) retention.retire(folder_, number_, segment_start_.sequence);
  retention.trim();
  if (on_disk_) on_disk_(tail_end_);
  return "";
}

void RoomWriter::note_health(const std::string& failure, Instant now) {
  if (!failure.empty()) next_try_ = now + time_between_tries;
  if (std::exchange(failing_, !failure.empty()) == !failure.empty()) return;
  if (failing_) {
    log::error("journal_failed",
               {{"room", header_->room}, {"folder", folder_.string()}, {"error", failure}});
  } else {
    log::info("journal_mended", {{"room", header_->room}});
  }
}

}  // namespace riposte::journal
