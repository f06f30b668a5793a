// A backend's messages to players. Each is stored once, however many players it is for, until all
// of them have been sent it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "riposte/game.hpp"

namespace riposte {

/// One or more messages, as fields of an update.
using SharedMessages = std::shared_ptr<const std::string>;

/// Whom a message is for: one player, or a team, or with neither everyone.
struct Recipients {
  EntityId player = EntityId::none;
  TeamId team = TeamId::none;
  auto operator<=>(const Recipients&) const = default;
};

/// While sessions read it, on any threads, nothing is added.
class MessageLog {
 public:
  /// Messages that were added in a row for the same recipients. Later ones have greater numbers.
  struct Chunk {
    std::uint64_t number = 0;
    std::shared_ptr<std::string> bytes;
  };

  /// Takes what a client may leave unread.
  explicit MessageLog(std::size_t max_backlog) : max_backlog_(max_backlog) {}

  /// Fails if it holds too much already.
  [[nodiscard]] bool add(Recipients recipients, std::string_view data);
  /// Before sessions read it, with how many they are.
  void begin_reading(std::size_t sessions);
  /// Every session has read up to that number.
  void forget(std::uint64_t number);

  [[nodiscard]] bool empty() const { return chunks_.empty(); }
  [[nodiscard]] std::uint64_t latest() const { return latest_; }
  /// Null if there is none.
  [[nodiscard]] const Chunk* first_after(std::uint64_t number, Recipients recipients) const;
  /// How many bytes one update may carry.
  [[nodiscard]] std::size_t pace() const { return pace_; }
  /// Whether it holds so much that it cannot wait for slow clients.
  [[nodiscard]] bool pressed() const { return held_ > capacity() / 2; }
  [[nodiscard]] std::size_t capacity() const;

 private:
  std::size_t max_backlog_;
  std::map<Recipients, std::deque<Chunk>> chunks_;  ///< None is empty.
  std::uint64_t latest_ = 0;
  std::uint64_t sealed_ = 0;  ///< Those up to this one may have been read, and cannot grow.
  std::size_t held_ = 0;
  std::size_t pace_ = 0;
};

/// One player's place in the log. It starts at the log's end.
class MessageReader {
 public:
  /// With each update, before `take`.
  void follow(const MessageLog& log, TeamId team) {
    if (team != team_) change_team(log, team);
  }
  [[nodiscard]] bool up_to_date(const MessageLog& log) const { return read_ == log.latest(); }
  /// Gives what this update is to carry. A burst is sent only as fast as the client's backlog
  /// falls. A player who is away has none.
  std::vector<SharedMessages> take(const MessageLog& log, EntityId self, std::size_t backlog);
  /// Empty until it has started.
  [[nodiscard]] std::optional<std::uint64_t> read() const {
    return team_ ? std::optional(read_) : std::nullopt;
  }

 private:
  /// The player was in that team for the numbers after one, and up to the other.
  struct Membership {
    TeamId team{};
    std::uint64_t after = 0;
    std::uint64_t until = UINT64_MAX;
  };

  void change_team(const MessageLog& log, TeamId team);
  [[nodiscard]] const MessageLog::Chunk* next_after(std::uint64_t number, const MessageLog& log,
                                                    EntityId self) const;

  std::uint64_t read_ = 0;
  std::optional<TeamId> team_;  ///< Empty until it has started.
  bool behind_ = false;
  std::vector<Membership> teams_;  ///< The present one is last.
};

}  // namespace riposte
