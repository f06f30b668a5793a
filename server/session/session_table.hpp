// A room's connections and sessions, and the ways to find one.
#pragma once

#include <map>
#include <unordered_map>

#include "session/ordered_table.hpp"
#include "session/session.hpp"

namespace riposte {

class SessionTable {
 public:
  ClientConnection& add_client(std::shared_ptr<Transport> transport, wire::Deframer unread);
  /// Its session, if it has one, is then away.
  void remove(ClientConnection& client);

  /// One that has no entity cannot be found by it until it is given one.
  Session& add_session(Session session);
  /// The first is the player's own entity, and any others are its pets. Each has one owner.
  void give(Session& session, EntityId entity);
  /// When the entity has left the world.
  void forget(EntityId entity);
  /// The session must be away.
  void attach(Session& session, ClientConnection& client, std::string ticket,
              std::uint64_t received);
  /// The client stays, with no session.
  void detach(ClientConnection& client);
  void revoke_ticket(Session& session) { by_ticket_.erase(std::exchange(session.who.ticket, {})); }
  void remove(Session& session);

  // Each is null if there is none.
  [[nodiscard]] ClientConnection* find(ConnectionId connection_id) const {
    return clients_.find(connection_id);
  }
  /// By the player's own entity.
  [[nodiscard]] Session* find(EntityId entity) const;
  [[nodiscard]] Session* find_owner(EntityId entity) const;
  [[nodiscard]] Session* find_player(const std::string& player) const;
  /// One that has no ticket: it lingers, or it came in a saved parcel.
  [[nodiscard]] Session* find_unattended(const std::string& player) const;
  [[nodiscard]] Session* find_ticket(std::string_view ticket) const;

  [[nodiscard]] std::size_t clients() const { return clients_.size(); }
  [[nodiscard]] std::size_t sessions() const { return sessions_.size(); }
  [[nodiscard]] bool any_away() const { return attached_ < sessions(); }
  /// Changes whenever a session is added or removed.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// Stays until the entity is forgotten, which can be after its session has gone.
  TickSnapshot::PlayerNames names;

  // These two go in order of arrival. `visit` can remove the one that it is given.
  void for_each_client(const auto& visit) { clients_.for_each(visit); }
  void for_each_session(const auto& visit) { sessions_.for_each(visit); }
  /// In that order.
  [[nodiscard]] Session& session(std::size_t place) const { return sessions_[place]; }
  /// What taking their inputs reads.
  void list_memory(WorkingSet& set);

 private:
  std::uint64_t last_number_ = 0;
  std::uint64_t version_ = 0;
  std::size_t attached_ = 0;  ///< Sessions that have a client.
  OrderedTable<ConnectionId, ClientConnection> clients_;
  OrderedTable<std::uint64_t, Session> sessions_;
  std::unordered_map<const Session*, std::uint64_t> numbers_;
  std::unordered_map<EntityId, Session*> by_entity_;
  /// On an open server, players can share a name.
  std::multimap<std::string, Session*> by_player_;
  std::unordered_map<std::string, Session*> by_ticket_;
};

}  // namespace riposte
