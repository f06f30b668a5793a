// A running server's rooms, for the arena.
#pragma once

#include "admin/request_router.hpp"
#include "arena/room_source.hpp"

namespace riposte::viewer {

class LiveRooms final : public RoomSource {
 public:
  /// Borrows all three.
  LiveRooms(Directory& directory, RequestRouter& router, const CredentialStore& credential_store)
      : directory_(directory), router_(router), credential_store_(credential_store) {}

  [[nodiscard]] v1::Lobby lobby() const override;
  [[nodiscard]] std::shared_ptr<const Game> game_of(const std::string& room) const override;
  [[nodiscard]] std::vector<journal::fs::path> folders() const override;
  void find_folder(const std::string& room, OnFolder then) override;
  std::optional<Problem> spectate(const std::string& room,
                                  std::shared_ptr<Transport> transport) override;

  std::uint16_t web_port = 0;
  std::string web_address;

 private:
  Directory& directory_;
  RequestRouter& router_;
  const CredentialStore& credential_store_;
};

}  // namespace riposte::viewer
