#include "journal/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <list>

#include "journal/room_writer.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte::journal {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// What a crash can cost a room whose results nobody waits for.
constexpr auto time_between_writes = 250ms;
/// At the end, for a disk that takes nothing.
constexpr auto patience = 5s;

struct HoldRequest {
  std::string instance;
  bool held = false;
  std::function<void(std::string)> done;
};

}  // namespace

/// What the thread works on. It outlives the journal if the disk hangs.
class Journal::JournalWriter {
 public:
  explicit JournalWriter(Options chosen) : options(std::move(chosen)) {}

  void run() {
    Retention retention(options.folder, options.max_size);
    std::list<RoomWriter> writers;
    Clock::time_point next_write;
    for (bool last = false; !last;) {
      std::unique_lock lock(mutex_);
      changed_.wait_until(lock, next_write, [&] { return woken_; });
      woken_ = false;
      writers.splice(writers.end(), arrivals_);
      std::erase_if(recorders_, [](const auto& recorder) { return recorder.expired(); });
      const auto acknowledged = std::exchange(acknowledged_, {});
      const auto lines = std::exchange(lines_, {});
      const auto holds = std::exchange(holds_, {});
      std::ranges::move(retention.take_deleted(), std::back_inserter(deleted_));
      const bool stopping = stopping_;
      lock.unlock();

      for (const auto& [instance, sequence] : acknowledged)
        retention.acknowledge(options.folder / instance, sequence);
      for (const auto& [instance, held, done] : holds)
        done(retention.hold(options.folder / instance, held));
      const Clock::time_point now = Clock::now();
      const bool due = stopping || now >= next_write;
      if (due) {
        next_write = now + time_between_writes;
        retention.trim();
      }
      writers.remove_if([&](RoomWriter& writer) { return writer.work(retention, now, due); });
      for (const auto& [file, line] : lines) write_line(options.folder / file, line);
      last = stopping && writers.empty();
      if (abandoned_) return;
    }
    change([&] { done_ = true; });
  }

  void wake() {
    change([] {});
  }

  void add(std::list<RoomWriter> writers, const std::shared_ptr<Recorder>& recorder) {
    change([&] {
      arrivals_.splice(arrivals_.end(), writers);
      recorders_.push_back(recorder);
    });
  }

  std::optional<Clock::time_point> unwritten_since() {
    std::optional<Clock::time_point> oldest;
    const std::scoped_lock lock(mutex_);
    for (const std::weak_ptr<Recorder>& known : recorders_) {
      const auto recorder = known.lock();
      if (const auto since = recorder ? recorder->unwritten_since() : std::nullopt)
        oldest = std::min(*since, oldest.value_or(*since));
    }
    return oldest;
  }

  void acknowledge(const std::string& instance, std::uint64_t sequence) {
    change([&] { acknowledged_[instance] = std::max(acknowledged_[instance], sequence); });
  }

  void hold(HoldRequest request) {
    change([&] { holds_.push_back(std::move(request)); });
  }

  void write_later(const fs::path& file, const std::string& line) {
    change([&] { lines_[file] = line; });
  }

  std::vector<std::string> take_deleted() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(deleted_, {});
  }

  /// Returns whether the thread is done.
  bool stop() {
    change([&] { stopping_ = true; });
    std::unique_lock lock(mutex_);
    abandoned_ = !changed_.wait_for(lock, patience, [&] { return done_; });
    return done_;
  }

  const Options options;
  File lock_file;

 private:
  void change(const std::function<void()>& make) {
    const std::scoped_lock lock(mutex_);
    make();
    woken_ = true;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<RoomWriter> arrivals_;
  std::vector<std::weak_ptr<Recorder>> recorders_;
  std::map<std::string, std::uint64_t> acknowledged_;
  std::map<fs::path, std::string> lines_;
  std::vector<HoldRequest> holds_;
  std::vector<std::string> deleted_;
  bool woken_ = false;
  bool stopping_ = false;
  bool done_ = false;
  std::atomic<bool> abandoned_ = false;
};

tl::expected<std::unique_ptr<Journal>, std::string> Journal::open(Options options) {
  std::error_code error;
  fs::create_directories(options.folder, error);
  if (error) return tl::unexpected(error.message());
  auto writer = std::make_shared<JournalWriter>(std::move(options));
  int refusal = writer->lock_file.open(writer->options.folder / "lock", O_RDWR | O_CREAT);
  if (refusal == 0) refusal = writer->lock_file.lock();
  if (refusal == EWOULDBLOCK) return tl::unexpected<std::string>("another server is writing to it");
  if (refusal != 0) return tl::unexpected(system_message(refusal));
  return std::unique_ptr<Journal>(new Journal(std::move(writer)));
}

Journal::Journal(std::shared_ptr<JournalWriter> writer)
    : writer_(writer), thread_([shared = std::move(writer)] { shared->run(); }) {}

Journal::~Journal() {
  if (thread_.joinable()) finish();
}

bool Journal::finish() {
  if (writer_->stop()) {
    thread_.join();
    return true;
  }
  log::error("journal_unfinished", {{"folder", options().folder.string()}});
  thread_.detach();
  return false;
}

const Options& Journal::options() const { return writer_->options; }

std::shared_ptr<Recorder> Journal::record(const std::string& instance, Header header,
                                          Recorder::OnDisk on_disk) {
  auto recorder = std::make_shared<Recorder>(
      options().max_backlog,
      [writer = std::weak_ptr(writer_)] {
        if (const auto alive = writer.lock()) alive->wake();
      },
      std::move(header));
  std::list<RoomWriter> writer;
  writer.emplace_back(options().folder / instance, options().segment_size, recorder,
                      std::move(on_disk));
  writer_->add(std::move(writer), recorder);
  return recorder;
}

void Journal::acknowledge(const std::string& instance, std::uint64_t sequence) {
  writer_->acknowledge(instance, sequence);
}

void Journal::hold(const std::string& instance, bool held, std::function<void(std::string)> done) {
  writer_->hold({instance, held, std::move(done)});
}

void Journal::set_aside(const std::string& instance, const std::string& reason) {
  writer_->write_later(fs::path(instance) / failed_file, reason);
}

void Journal::note_move(const std::string& instance, const Redirect& redirect) {
  writer_->write_later(fs::path(instance) / moved_file,
                       redirect.address + " " + redirect.web_address);
}

std::vector<std::string> Journal::take_deleted() { return writer_->take_deleted(); }

std::optional<Recorder::Instant> Journal::unwritten_since() const {
  return writer_->unwritten_since();
}

}  // namespace riposte::journal
