#include "session/session_table.hpp"

#include "crypto/crypto.hpp"

namespace riposte {
namespace {

Session* session_in(const auto& index, const auto& key) {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : found->second;
}

}  // namespace

ClientConnection& SessionTable::add_client(std::shared_ptr<Transport> transport,
                                           wire::Deframer unread) {
  const ConnectionId connection_id{++last_number_};
  return clients_.add(connection_id,
                      ClientConnection(connection_id, std::move(transport), std::move(unread)));
}

void SessionTable::detach(ClientConnection& client) {
  if (client.session == nullptr) return;
  std::exchange(client.session, nullptr)->detach();
  --attached_;
}

void SessionTable::remove(ClientConnection& client) {
  detach(client);
  clients_.remove(client.connection_id);
}

Session& SessionTable::add_session(Session session) {
  Session& added = sessions_.add(++last_number_, std::move(session));
  ++version_;
  numbers_.emplace(&added, last_number_);
  by_player_.emplace(added.who.player, &added);
  if (!added.who.ticket.empty()) by_ticket_.emplace(added.who.ticket, &added);
  if (added.who.entity != EntityId::none) give(added, added.who.entity);
  return added;
}

void SessionTable::give(Session& session, EntityId entity) {
  session.own(entity);
  by_entity_.emplace(entity, &session);
  if (entity == session.who.entity) names.emplace(entity, session.who.name);
}

void SessionTable::forget(EntityId entity) {
  names.erase(entity);
  Session* owner = find_owner(entity);
  if (owner == nullptr || owner->who.entity == entity) return;
  owner->disown(entity);
  by_entity_.erase(entity);
}

void SessionTable::attach(Session& session, ClientConnection& client, std::string ticket,
                          std::uint64_t received) {
  by_ticket_.erase(session.who.ticket);
  session.attach(client, std::move(ticket), received);
  ++attached_;
  by_ticket_.emplace(session.who.ticket, &session);
}

void SessionTable::remove(Session& session) {
  session.for_each_owned([&](EntityId entity) { by_entity_.erase(entity); });
  by_ticket_.erase(session.who.ticket);
  const auto [first, last] = by_player_.equal_range(session.who.player);
  by_player_.erase(
      std::find_if(first, last, [&](const auto& entry) { return entry.second == &session; }));
  ++version_;
  sessions_.remove(numbers_.extract(&session).mapped());
}

Session* SessionTable::find_owner(EntityId entity) const { return session_in(by_entity_, entity); }

Session* SessionTable::find(EntityId entity) const {
  Session* owner = find_owner(entity);
  return owner != nullptr && owner->who.entity == entity ? owner : nullptr;
}

Session* SessionTable::find_player(const std::string& player) const {
  return session_in(by_player_, player);
}

Session* SessionTable::find_unattended(const std::string& player) const {
  const auto [first, last] = by_player_.equal_range(player);
  const auto found =
      std::find_if(first, last, [](const auto& entry) { return entry.second->who.ticket.empty(); });
  return found != last ? found->second : nullptr;
}

Session* SessionTable::find_ticket(std::string_view ticket) const {
  return session_in(by_ticket_, sha256(ticket));
}

void SessionTable::list_memory(WorkingSet& set) {
  clients_.list_memory(set);
  for (std::size_t i = 0; i < clients(); ++i) set.add_all(clients_[i].inputs().front());
  sessions_.list_memory(set);
}

}  // namespace riposte
