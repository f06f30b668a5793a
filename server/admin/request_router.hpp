// Takes each of a backend's requests to whoever can answer it, and holds the answer until it is
// safe.
#pragma once

#include <boost/asio/thread_pool.hpp>
#include <set>

#include "control/pages.hpp"
#include "hosting/directory.hpp"

namespace riposte {

/// It is called only on its strand, and finishes requests there.
class RequestRouter {
 public:
  /// Borrows all but the strand.
  RequestRouter(Strand strand, const ServerOptions& options, Directory& directory)
      : strand_(std::move(strand)), options_(options), directory_(directory) {}

  void take(const ControlRequestPtr& pending);
  /// Goes on once the results that the room has had so far are on the disk, or after a short wait.
  void await_recent(const std::shared_ptr<const RoomInfo>& room, std::function<void()> then);
  /// No request waits any longer.
  void stop();
  [[nodiscard]] const Directory& directory() const { return directory_; }

 private:
  using RoomInfoPtr = std::shared_ptr<const RoomInfo>;
  using Work = std::function<void()>;
  /// One page on its way to being filled.
  struct PageRead {
    ControlRequestPtr pending;
    RoomInfoPtr room;
    PageReader reader;
    Instant deadline;
  };

  /// Counts it until it is answered. Fails if there is too much under way already.
  bool admit(ControlRequest& pending);
  void take_for_room(const ControlRequestPtr& pending, const RoomInfoPtr& room);
  /// Has a room do it, or else fails it.
  void delegate(const ControlRequestPtr& pending, const RoomInfoPtr& room,
                const std::function<std::optional<Problem>()>& hand_over);
  void take_back(const ControlRequestPtr& pending, const RoomInfoPtr& room);
  void begin_reading(const ControlRequestPtr& pending, const RoomInfoPtr& room,
                     const v1::ReadResults& request, v1::ResultPage& page);
  void read_on(const std::shared_ptr<PageRead>& reading);
  static void end_reading(const PageRead& reading, const std::optional<Problem>& problem);
  void take_over_room(const ControlRequestPtr& pending);
  void reload_game(const ControlRequestPtr& pending);

  /// Goes on when that result is safe, or when there will be none, or at the deadline.
  void await(const RoomInfoPtr& room, std::uint64_t sequence, Instant deadline, Work then);
  /// Runs it where it can wait for the disk, and what it returns back on the strand. If it
  /// throws, as when memory runs out, only that request fails.
  void run_blocking(const ControlRequestPtr& pending, std::function<Work()> slow);

  Strand strand_;
  const ServerOptions& options_;
  Directory& directory_;
  std::set<std::shared_ptr<asio::steady_timer>> waits_;
  std::size_t bytes_under_way_ = 0;  ///< Of the parsed batches that are not yet answered.
  bool stopping_ = false;
  ResultCache result_cache_;
  asio::thread_pool disk_{1};
};

}  // namespace riposte
