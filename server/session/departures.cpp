#include "session/departures.hpp"

#include <algorithm>

#include "ops/log.hpp"
#include "session/disconnection.hpp"
#include "wire/events.hpp"

namespace riposte {

void Departures::hang_up(ClientConnection& client, std::optional<Disconnection> disconnection,
                         bool for_good) {
  Session* session = client.session;
  const std::string player = session != nullptr ? session->who.player : "";
  if (disconnection) {
    disconnection->resumable &= session != nullptr && !for_good;
    if (session != nullptr) session->append_unsure_events(disconnection->missed);
    disconnect_client(client.transport(), *disconnection, room_, player);
  } else {
    log::info(for_good ? "left" : "disconnected",
              {{"room", room_}, {"player", player}, {"from", client.transport().address()}});
    client.transport().close();
  }
  session_table_.remove(client);
  if (session != nullptr && for_good)
    leave(*session, std::nullopt, disconnection ? wire::name_of(disconnection->reason) : "left");
}

void Departures::leave(Session& session, const std::optional<Disconnection>& disconnection,
                       std::string reason) {
  const Duration left = world_.game().linger - std::chrono::floor<Duration>(session.away_for());
  if (session.who.entity == EntityId::none || left <= Duration{}) {
    end(session, disconnection, std::move(reason));
    return;
  }
  if (ClientConnection* client = session.client()) hang_up(*client, disconnection, false);
  const journal::Lingering lingering{session.who.entity, std::move(reason),
                                     session.lingering() != nullptr
                                         ? session.lingering()->until
                                         : world_.tick() + world_.game().ticks(left),
                                     session.issued};
  session_table_.revoke_ticket(session);
  session.linger(lingering);
  room_log_.note(lingering);
}

void Departures::end(Session& session, const std::optional<Disconnection>& disconnection,
                     std::string reason) {
  if (ClientConnection* client = session.client()) hang_up(*client, disconnection, false);
  if (session.who.entity != EntityId::none)
    pending_.push_back({session.who, std::move(reason), session.issued});
  budgets_[session.who.player] = session.budget();
  session_table_.remove(session);
}

journal::Exported Departures::hand_off(EntityId entity, const std::string& to) {
  journal::Exported exported = characters_.export_parcel(entity, to);
  if (Session* session = session_table_.find(entity)) {
    if (ClientConnection* client = session->client()) {
      std::string missed;
      session->append_unsure_events(missed);
      session_table_.detach(*client);
      waiting_.add(exported.id.character, *client, missed);
    }
    end(*session, std::nullopt, "handed_off");
  } else {
    pending_.push_back({{entity}});
  }
  pending_.back().handed_off = true;
  log::info("hand_off", {{"room", room_}, {"player", exported.player}, {"to", to}});
  return exported;
}

void Departures::settle(journal::Settled settled) {
  const bool thaws = journal::thaws(settled.verdict);
  if (thaws) settled.redirect = {.room = room_};
  Disconnection disconnection = moved(settled.redirect);
  disconnection.resumable = thaws;  // So a client that follows no redirects comes back too.
  waiting_.send_away(settled.id.character, disconnection);
  characters_.note(std::move(settled));
}

void Departures::remove_departed(CommandBuffer* command_buffer) {
  for (auto& [who, reason, issued, handed_off] : std::exchange(pending_, {})) {
    journal::Left left{.entity = who.entity,
                       .reason = std::move(reason),
                       .score = world_.score_of(who.entity),
                       .issued = issued};
    if (!handed_off) characters_.add_last_parcel(who, left);
    if (command_buffer != nullptr) {
      const bool exported = handed_off || !left.parcel.empty();
      command_buffer->add(exported ? Command(Withdraw{who.entity}) : Despawn{who.entity}, {});
    }
    if (!left.reason.empty() || !handed_off) characters_.note(std::move(left));
  }
}

bool Departures::is_pending(const std::string& player) const {
  return std::ranges::any_of(pending_,
                             [&](const Pending& one) { return one.who.player == player; });
}

bool Departures::is_pending(EntityId entity) const {
  return std::ranges::any_of(pending_,
                             [&](const Pending& one) { return one.who.entity == entity; });
}

std::optional<PlayerBudget> Departures::take_budget_of(const std::string& player) {
  const auto known = budgets_.extract(player);
  return known ? std::optional(known.mapped()) : std::nullopt;
}

void Departures::refill_budgets(const Limits& limits, Instant now) {
  for (auto known = budgets_.begin(); known != budgets_.end();)
    known = known->second.earn(limits, now) ? budgets_.erase(known) : std::next(known);
}

}  // namespace riposte
