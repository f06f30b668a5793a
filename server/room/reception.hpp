// Takes players into a room and out of it. It lets only a few in on each tick, and those who resume
// first, so that a crowd at the door does not delay the tick.
#pragma once

#include <deque>

#include "room/hello.hpp"
#include "room/seating.hpp"

namespace riposte {

class Reception {
 public:
  /// Borrows all of them.
  Reception(const std::string& room, const Game& game, const Limits& limits, Seating& seating,
            const Chronicle& chronicle)
      : room_(room), game_(game), limits_(limits), seating_(seating), chronicle_(chronicle) {}

  /// Queues the line, or dismisses it.
  void take(Line& line, const Applicant& applicant, Instant now);
  [[nodiscard]] bool has_joins() const { return !joins_.empty(); }
  /// Lets at most that many in. Only with an agenda, for their spawns, does it take new players.
  void admit(std::size_t most, Agenda* agenda, Instant now);

  /// Ends a line. Unless that is for good, its session waits for the player to resume. With no
  /// dismissal, the client is told nothing.
  void hang_up(Line& line, std::optional<Dismissal> dismissal, bool for_good);
  /// Its entity goes in the next step.
  void end(Session& session, const std::optional<Dismissal>& dismissal, std::string reason);

  /// Notes those who have gone and, if there is an agenda, despawns them.
  void see_off(Chronicle& chronicle, Agenda* agenda);

 private:
  struct Join {
    Seat seat{};
    Applicant applicant;
    Wishes wishes;
    Instant arrived;
  };
  struct Departure {
    journal::Left left;
    std::string player;
  };

  /// Returns whether the applicant's session was here already.
  bool take_over(Line& line, const Applicant& applicant);
  void resume(Session& session, Line& line, std::string ticket, std::uint64_t received);
  [[nodiscard]] bool is_barred(const Applicant& applicant) const;
  [[nodiscard]] std::optional<Dismissal> objection_to(const Applicant& applicant) const;
  void seat(Line& line, Join join, Agenda& agenda);
  Spawn spawn_for(Wishes wishes);
  void turn_away(Line& line, const Dismissal& dismissal, const Applicant& applicant);

  const std::string& room_;
  const Game& game_;
  const Limits& limits_;
  Seating& seating_;
  const Chronicle& chronicle_;
  std::deque<Seat> resumes_;
  std::deque<Join> joins_;
  std::vector<Departure> departures_;
  std::vector<std::size_t> team_sizes_;  ///< By id, while it admits.
};

}  // namespace riposte
