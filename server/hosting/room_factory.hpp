// Makes rooms: new ones, and those that the journal holds.
#pragma once

#include "control/room_controller.hpp"
#include "game_file/served_game.hpp"
#include "hosting/failure.hpp"
#include "hosting/options.hpp"
#include "journal/moved_room.hpp"

namespace riposte {

/// A room that is ready to be hosted.
struct PreparedRoom {
  std::shared_ptr<RoomInfo> room_info;
  MakeController
      make_controller;  ///< Empty for one that cannot go on, whose results can still be read.
  std::shared_ptr<MemoryBudget> memory;
};

/// Any thread can call it.
class RoomFactory {
 public:
  /// Borrows both. There may be no journal.
  RoomFactory(const ServerOptions& options, journal::Journal* journal)
      : options_(options), journal_(journal) {}

  [[nodiscard]] tl::expected<PreparedRoom, Problem> create(const v1::CreateRoom& request,
                                                           bool by_backend,
                                                           const ServedGame& game) const;
  /// One that another server has exported.
  [[nodiscard]] tl::expected<PreparedRoom, Problem> take_over(journal::MovedRoom moved) const;
  /// Empty if the folder has no readable header. The room is marked failed if its recovery throws,
  /// or killed an earlier server.
  [[nodiscard]] std::optional<PreparedRoom> recover(const journal::fs::path& folder) const;

 private:
  [[nodiscard]] std::shared_ptr<RoomInfo> open_room_info(const journal::Header& header,
                                                         const std::string& instance,
                                                         std::shared_ptr<const Game> game,
                                                         std::uint64_t last_result) const;
  using MakeRecorded = std::function<std::unique_ptr<RoomController>(Recording)>;
  /// Starts the room's recording, and ends it again if `make` throws.
  [[nodiscard]] std::unique_ptr<RoomController> record(journal::Header header,
                                                       const RoomInfo& room_info,
                                                       const MakeRecorded& make) const;
  [[nodiscard]] PreparedRoom take_up(const journal::Header& header,
                                     const journal::fs::path& folder) const;
  [[nodiscard]] PreparedRoom archive(const journal::Header& header, const journal::fs::path& folder,
                                     std::uint64_t last_result, std::string_view state) const;

  const ServerOptions& options_;
  journal::Journal* journal_;
};

}  // namespace riposte
