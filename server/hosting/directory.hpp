// The server's rooms, open and closed. Any thread can call it, and no call waits for a room.
#pragma once

#include <map>

#include "hosting/health.hpp"
#include "hosting/room_factory.hpp"
#include "hosting/room_host.hpp"
#include "hosting/room_index.hpp"
#include "session/disconnection.hpp"

namespace riposte {

class Directory {
 public:
  /// Borrows all but the game. There may be no journal.
  Directory(asio::io_context& pool, const ServerOptions& options, ServedGame game,
            journal::Journal* journal);

  /// Takes up the journal's rooms. It comes before any other call, and does wait for the disk.
  void recover();
  /// For the rooms that open or are reloaded from now on.
  void set_game(ServedGame game);
  [[nodiscard]] std::shared_ptr<const Game> game() const;
  /// Of the files that it came from.
  [[nodiscard]] std::vector<std::string> game_paths() const;
  /// Takes no more players or rooms, and tells those who are here when the server stops.
  void drain(Instant stop);
  /// Ends every room. With a journal, those that a backend made or signed a token for are left for
  /// the next server.
  void stop();

  [[nodiscard]] ServerHealth health() const;

  /// Hands the client to its room, which it opens if need be.
  std::optional<Disconnection> admit(const std::shared_ptr<Connection>& connection,
                                     JoinRequest join_request, wire::Deframer unread);

  /// By its id, or by its instance. Of the rooms that have had an id, it is the latest.
  [[nodiscard]] std::shared_ptr<RoomInfo> find(const std::string& room) const;
  [[nodiscard]] std::vector<std::shared_ptr<RoomInfo>> list(bool closed_too) const;
  /// Unless it fails, the new room finishes the request. Its request then names the room's
  /// instance.
  std::optional<Problem> create(const ControlRequestPtr& pending,
                                std::optional<journal::MovedRoom> moved = {});
  /// Unless it fails, the room finishes the request.
  std::optional<Problem> forward(const RoomInfo& room, const ControlRequestPtr& pending);
  std::optional<Problem> spectate(const RoomInfo& room,
                                  const std::shared_ptr<Transport>& transport);
  [[nodiscard]] bool has_journal() const { return journal_ != nullptr; }
  /// Waits for the disk.
  std::optional<Problem> hold(const RoomInfo& room, bool held);
  std::optional<Problem> acknowledge(const RoomInfo& room, std::uint64_t sequence);

 private:
  struct OpenRoom {
    std::shared_ptr<RoomInfo> room_info;
    std::shared_ptr<RoomHost> host;
    std::uint64_t arrivals = 0;
    bool vouched = false;  ///< A token has let someone in, or may have before a restart.
  };
  using OpenRooms = std::map<std::string, OpenRoom>;

  [[nodiscard]] std::size_t clients() const {
    return static_cast<std::size_t>(token_.use_count() - 1);
  }

  // These are called with the lock held.
  [[nodiscard]] ServerHealth assess_rooms(Instant now) const;
  std::optional<Disconnection> objection_to_newcomer(const std::string& room);
  tl::expected<OpenRoom*, Disconnection> room_for(const JoinRequest& join_request);
  OpenRoom& open(PreparedRoom prepared);
  void close(OpenRooms::iterator room, const std::string& reason, const ControlRequestPtr& pending,
             const std::optional<journal::Redirect>& moved_to = {});
  std::optional<Problem> close_for_backend(OpenRooms::iterator room,
                                           const ControlRequestPtr& pending);
  void forget_open(OpenRooms::iterator room);
  void file(const std::shared_ptr<RoomInfo>& room_info);
  void note_closed(const std::shared_ptr<RoomInfo>& room_info);

  asio::io_context& pool_;
  const ServerOptions& options_;
  journal::Journal* journal_;
  RoomFactory factory_{options_, journal_};
  mutable std::mutex mutex_;
  /// The connection of each client that has been admitted holds a copy.
  std::shared_ptr<const int> token_ = std::make_shared<int>();
  ServedGame game_;
  bool stopping_ = false;
  bool draining_ = false;
  bool overloaded_ = false;
  Instant load_judged_;
  Instant awaited_until_;  ///< A drain lasts so long, even with no room left.
  OpenRooms open_;
  std::vector<std::shared_ptr<RoomInfo>> closing_;  ///< Told to end, and may not have yet.
  RoomIndex room_index_;
};

}  // namespace riposte
