// A room's lines and sessions, and the ways to find one.
#pragma once

#include <map>
#include <unordered_map>

#include "room/ranks.hpp"
#include "room/session.hpp"

namespace riposte {

class Seating {
 public:
  Line& add_line(std::shared_ptr<Link> link, wire::Deframer unread);
  /// Its session, if it has one, is then away.
  void remove(Line& line);

  /// One that has no entity cannot be found by it until it is embodied.
  Session& add_session(Session session);
  void embody(Session& session, EntityId entity);
  /// The session must be away.
  void attach(Session& session, Line& line, std::string ticket, std::uint64_t received);
  void remove(Session& session);

  // Each is null if there is none.
  [[nodiscard]] Line* find(Seat seat) const { return lines_.find(seat); }
  [[nodiscard]] Session* find(EntityId entity) const;
  [[nodiscard]] Session* find_player(const std::string& player) const;
  [[nodiscard]] Session* find_ticket(std::string_view ticket) const;

  [[nodiscard]] std::size_t lines() const { return lines_.size(); }
  [[nodiscard]] std::size_t sessions() const { return sessions_.size(); }
  /// Stays until the entity is forgotten, which can be after its session has gone.
  Frame::PlayerNames names;

  // These two go in order of arrival. `visit` can remove the one that it is given.
  void for_each_line(const auto& visit) { lines_.for_each(visit); }
  void for_each_session(const auto& visit) { sessions_.for_each(visit); }
  /// In that order.
  [[nodiscard]] Session& session(std::size_t place) const { return sessions_[place]; }

 private:
  std::uint64_t last_number_ = 0;
  Ranks<Seat, Line> lines_;
  Ranks<std::uint64_t, Session> sessions_;
  std::unordered_map<const Session*, std::uint64_t> numbers_;
  std::unordered_map<EntityId, Session*> by_entity_;
  /// On an open server, players can share a name.
  std::multimap<std::string, Session*> by_player_;
  std::unordered_map<std::string, Session*> by_ticket_;
};

}  // namespace riposte
