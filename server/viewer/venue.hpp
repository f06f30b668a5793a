// The rooms that the arena can show: a running server's, or those in a journal.
#pragma once

#include "admin/switchboard.hpp"
#include "review/rooms.hpp"
#include "riposte/viewer/v1/viewer.pb.h"

namespace riposte::viewer {

/// It is called only on the admin port's strand. A room is named by its instance.
class Venue {
 public:
  using OnFolder = std::function<void(tl::expected<journal::fs::path, Problem>)>;

  virtual ~Venue() = default;

  [[nodiscard]] virtual v1::Lobby lobby() const = 0;
  /// Calls back once the folder holds all that has happened so far.
  virtual void find_folder(const std::string& room, OnFolder then) = 0;
  virtual std::optional<Problem> spectate(const std::string& room, std::shared_ptr<Link> link) = 0;
};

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

class RecordedVenue final : public Venue {
 public:
  explicit RecordedVenue(review::Selection selection) : selection_(std::move(selection)) {}

  [[nodiscard]] v1::Lobby lobby() const override;
  void find_folder(const std::string& room, OnFolder then) override;
  std::optional<Problem> spectate(const std::string& room, std::shared_ptr<Link> link) override;

 private:
  [[nodiscard]] std::vector<journal::fs::path> folders() const;

  review::Selection selection_;
};

}  // namespace riposte::viewer
