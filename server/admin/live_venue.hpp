// A running server's rooms, for the arena.
#pragma once

#include "admin/switchboard.hpp"
#include "viewer/venue.hpp"

namespace riposte::viewer {

class LiveVenue final : public Venue {
 public:
  /// Borrows all three.
  LiveVenue(Directory& directory, Switchboard& switchboard, const Vault& vault)
      : directory_(directory), switchboard_(switchboard), vault_(vault) {}

  [[nodiscard]] v1::Lobby lobby() const override;
  void find_folder(const std::string& room, OnFolder then) override;
  std::optional<Problem> spectate(const std::string& room, std::shared_ptr<Link> link) override;

  std::uint16_t web_port = 0;

 private:
  Directory& directory_;
  Switchboard& switchboard_;
  const Vault& vault_;
};

}  // namespace riposte::viewer
