// Records rooms in a folder, on a thread of its own.
#pragma once

#include <memory>
#include <thread>

#include <tl/expected.hpp>

#include "journal/folder.hpp"
#include "journal/recorder.hpp"

namespace riposte::journal {

struct Options {
  fs::path folder;
  std::uint64_t max_size = std::uint64_t{10} << 30U;
  std::uint64_t segment_size = std::uint64_t{16} << 20U;
  std::uint64_t max_backlog = std::uint64_t{16} << 20U;  ///< Of each room.
  Duration checkpoint_interval = std::chrono::seconds(10);
};

/// Any thread can call it.
class Journal {
 public:
  /// Makes the folder if need be. It fails if another server has it.
  static tl::expected<std::unique_ptr<Journal>, std::string> open(Options options);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Waits for the rooms that have ended, but not for ever. Says whether all of them were written.
  bool finish();

  [[nodiscard]] const Options& options() const;

  /// Goes on after whatever that room's folder holds. A checkpoint must come first.
  std::shared_ptr<Recorder> record(const std::string& instance, Header header,
                                   Recorder::OnDisk on_disk = {});
  /// Lets that room's results be rotated away, up to that one. It never recovers to before it.
  void acknowledge(const std::string& instance, std::uint64_t sequence);
  /// Keeps all of that room's segments, or stops doing so. The journal's thread calls back once
  /// that is on the disk, or else with why it is not.
  void hold(const std::string& instance, bool held, std::function<void(std::string)> done);
  /// Keeps later servers from taking that room up. Its recorder must have been finished.
  void set_aside(const std::string& instance, const std::string& reason);
  /// So that later servers too send that room's players after it.
  void note_move(const std::string& instance, const Redirect& redirect);
  /// The instances of the rooms that have been rotated away whole, since it was last asked.
  std::vector<std::string> take_deleted();
  /// When the oldest entry of any room's that is not yet written was added.
  [[nodiscard]] std::optional<Recorder::Instant> unwritten_since() const;

 private:
  class JournalWriter;
  explicit Journal(std::shared_ptr<JournalWriter> writer);

  std::shared_ptr<JournalWriter> writer_;
  std::thread thread_;
};

}  // namespace riposte::journal
