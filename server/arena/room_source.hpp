// The rooms that the arena can show: a running server's, or those in a journal.
#pragma once

#include <functional>

#include "control/control_request.hpp"
#include "riposte/viewer/v1/viewer.pb.h"
#include "session/transport.hpp"
#include "tools/review/rooms.hpp"

namespace riposte::viewer {

/// The latest. Open rooms are all listed.
inline constexpr int most_closed_listed = 500;

Problem no_room(const std::string& room);

/// It is called only on the admin port's strand. A room is named by its instance.
class RoomSource {
 public:
  using OnFolder = std::function<void(tl::expected<journal::fs::path, Problem>)>;

  virtual ~RoomSource() = default;

  [[nodiscard]] virtual v1::Lobby lobby() const = 0;
  /// Null unless it is in memory.
  [[nodiscard]] virtual std::shared_ptr<const Game> game_of(const std::string& room) const = 0;
  /// Those of all rooms that have one, oldest first.
  [[nodiscard]] virtual std::vector<journal::fs::path> folders() const = 0;
  /// Calls back once the folder holds all that has happened so far.
  virtual void find_folder(const std::string& room, OnFolder then) = 0;
  virtual std::optional<Problem> spectate(const std::string& room,
                                          std::shared_ptr<Transport> transport) = 0;
};

class RecordedRooms final : public RoomSource {
 public:
  explicit RecordedRooms(review::Selection selection) : selection_(std::move(selection)) {}

  [[nodiscard]] v1::Lobby lobby() const override;
  [[nodiscard]] std::shared_ptr<const Game> game_of(const std::string& /*room*/) const override {
    return nullptr;
  }
  [[nodiscard]] std::vector<journal::fs::path> folders() const override;
  void find_folder(const std::string& room, OnFolder then) override;
  std::optional<Problem> spectate(const std::string& room,
                                  std::shared_ptr<Transport> transport) override;

 private:
  review::Selection selection_;
};

}  // namespace riposte::viewer
