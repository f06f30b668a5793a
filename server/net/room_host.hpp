// Runs one room on a strand of its own, and ticks it on time.
#pragma once

#include <functional>
#include <memory>

#include "net/connection.hpp"
#include "room/room.hpp"

namespace riposte {

/// Any thread can call it.
class RoomHost : public std::enable_shared_from_this<RoomHost> {
 public:
  /// Called on the room's strand when it has stood empty for a while, with how many clients have
  /// ever been handed to it. If more have been since, one is on its way.
  using OnIdle = std::function<void(std::uint64_t arrivals)>;

  RoomHost(asio::io_context& context, std::string name, World world, const Limits& limits,
           Recording recording, OnIdle on_idle);

  void start();
  void admit(std::shared_ptr<Connection> connection, Applicant applicant, wire::Deframer unread);
  void close(std::string reason);

 private:
  void seat(const std::shared_ptr<Connection>& connection, const Applicant& applicant,
            wire::Deframer unread);
  void await_tick();
  void tick();

  Strand strand_;
  asio::steady_timer timer_;
  Room room_;
  Schedule schedule_;
  OnIdle on_idle_;
  std::uint64_t arrivals_ = 0;
  Tick empty_for_;
  std::int64_t ticks_skipped_ = 0;
  bool closed_ = false;
};

}  // namespace riposte
