// One world and its players. It knows no socket and no clock, and one thread at a time calls it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "room/chronicle.hpp"
#include "room/schedule.hpp"
#include "room/session.hpp"

namespace riposte {

/// Names a session in one room, and is never reused.
enum class Seat : std::uint64_t { none = 0 };

class Room {
 public:
  Room(std::string name, World world, const Limits& limits, Instant now, Recording recording = {});

  /// `unread` holds whatever came after the hello. A full room dismisses the client.
  Seat join(std::shared_ptr<Link> link, const Applicant& applicant, wire::Deframer unread);
  /// These two ignore a seat whose client has been dismissed.
  void receive(Seat seat, std::string_view bytes, Instant now);
  void leave(Seat seat);

  void tick(Instant now);
  /// Dismisses everyone.
  void close(const std::string& reason, Instant now);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return sessions_.size(); }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  using Sessions = std::map<Seat, Session>;

  /// Where a command came from. Null for the room's own.
  struct Origin {
    Session* session = nullptr;
    std::uint64_t sequence = 0;
  };

  Spawn spawn_for(const Applicant& applicant);
  void pass_time(Instant now);
  void gather_commands(Instant now);
  void answer_commands(const Events& events);
  void heed(const Flagged& flagged);
  void send_updates();

  Sessions::iterator remove(Sessions::iterator session, const std::optional<Dismissal>& dismissal);

  std::string name_;
  World world_;
  Limits limits_;
  Instant last_heard_;

  Sessions sessions_;
  std::uint64_t last_seat_ = 0;
  std::vector<std::size_t> team_sizes_;  ///< By id, so the first counts those with no team.

  Frame::PlayerNames names_;
  Greeting greeting_;
  Chronicle chronicle_;

  std::vector<Command> commands_;
  std::vector<Origin> origins_;  ///< For each command.
  Frame frame_;
  SendTimes sent_;
};

}  // namespace riposte
