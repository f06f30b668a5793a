#include "room/seating.hpp"

#include "common/crypto.hpp"

namespace riposte {
namespace {

Session* session_in(const auto& index, const auto& key) {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : found->second;
}

}  // namespace

Line& Seating::add_line(std::shared_ptr<Link> link, wire::Deframer unread) {
  const Seat seat{++last_number_};
  return lines_.add(seat, Line(seat, std::move(link), std::move(unread)));
}

void Seating::remove(Line& line) {
  if (line.session != nullptr) line.session->detach();
  lines_.remove(line.seat);
}

Session& Seating::add_session(Session session) {
  Session& added = sessions_.add(++last_number_, std::move(session));
  numbers_.emplace(&added, last_number_);
  by_player_.emplace(added.who.player, &added);
  if (!added.who.ticket.empty()) by_ticket_.emplace(added.who.ticket, &added);
  if (added.who.entity != EntityId::none) embody(added, added.who.entity);
  return added;
}

void Seating::embody(Session& session, EntityId entity) {
  session.embody(entity);
  by_entity_.emplace(entity, &session);
  names.emplace(entity, session.who.name);
}

void Seating::attach(Session& session, Line& line, std::string ticket, std::uint64_t received) {
  by_ticket_.erase(session.who.ticket);
  session.attach(line, std::move(ticket), received);
  by_ticket_.emplace(session.who.ticket, &session);
}

void Seating::remove(Session& session) {
  by_entity_.erase(session.who.entity);
  by_ticket_.erase(session.who.ticket);
  const auto [first, last] = by_player_.equal_range(session.who.player);
  by_player_.erase(
      std::find_if(first, last, [&](const auto& entry) { return entry.second == &session; }));
  sessions_.remove(numbers_.extract(&session).mapped());
}

Session* Seating::find(EntityId entity) const { return session_in(by_entity_, entity); }

Session* Seating::find_player(const std::string& player) const {
  return session_in(by_player_, player);
}

Session* Seating::find_ticket(std::string_view ticket) const {
  return session_in(by_ticket_, sha256(ticket));
}

}  // namespace riposte
