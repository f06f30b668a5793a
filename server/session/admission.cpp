#include "session/admission.hpp"

#include <fmt/format.h>

#include "crypto/crypto.hpp"
#include "ops/log.hpp"
#include "wire/events.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

std::string new_ticket() { return random_bytes(16); }

}  // namespace

void Admission::take(ClientConnection& client, const JoinRequest& join_request, Instant now) {
  if (const auto objection = check_features(join_request, features_)) {
    turn_away(client, *objection, join_request);
    return;
  }
  if (!join_request.ticket.empty()) {
    if (Session* session = session_table_.find_ticket(join_request.ticket)) {
      resume(*session, client, join_request.ticket, join_request.received);
    } else {
      turn_away(client, no_session(), join_request);
    }
    return;
  }
  if (take_over(client, join_request)) return;
  auto wanted = join_request.wanted ? *join_request.wanted : spawn_request_of(join_request, game_);
  std::optional<Disconnection> objection = wanted ? objection_to(join_request) : wanted.error();
  if (!objection && joins_.size() >= limits_.max_room_size)
    objection =
        full(fmt::format("{} players wait to join the room (--max-room-size)", joins_.size()));
  if (objection) {
    turn_away(client, *objection, join_request);
  } else {
    joins_.push_back({client.connection_id, join_request, std::move(*wanted), now});
  }
}

bool Admission::take_over(ClientConnection& client, const JoinRequest& join_request) {
  Session* session =
      join_request.vouched ? session_table_.find_player(join_request.player) : nullptr;
  if (session == nullptr || is_barred(join_request)) return false;
  resume(*session, client, new_ticket(), 0);
  return true;
}

void Admission::resume(Session& session, ClientConnection& client, std::string ticket,
                       std::uint64_t received) {
  if (ClientConnection* old = session.client())
    hang_up(*old,
            Disconnection{v1::Farewell::REASON_REPLACED, "another connection has taken its place"},
            false);
  log::info(
      "resumed",
      {{"room", room_}, {"player", session.who.player}, {"from", client.transport().address()}});
  session_table_.attach(session, client, std::move(ticket), received);
  resumes_.push_back(client.connection_id);
}

bool Admission::is_barred(const JoinRequest& join_request) const {
  const auto& kicked = room_log_.metadata().kicked;
  const auto kick = join_request.vouched ? kicked.find(join_request.player) : kicked.end();
  return kick != kicked.end() &&
         join_request.issued.value_or(0) <= std::chrono::duration<double>(kick->second).count();
}

std::optional<Disconnection> Admission::objection_to(const JoinRequest& join_request) const {
  if (is_barred(join_request))
    return unauthorized("it was kicked, and needs a token whose \"iat\" is later");
  if (join_request.unwelcome) return join_request.unwelcome;
  if (session_table_.sessions() < limits_.max_room_size) return std::nullopt;
  return full(fmt::format("the room has {} players (--max-room-size)", session_table_.sessions()));
}

void Admission::admit(std::size_t most, CommandBuffer* command_buffer, Instant now) {
  for (; most > 0 && !resumes_.empty(); resumes_.pop_front()) {
    if (const ClientConnection* client = session_table_.find(resumes_.front())) {
      client->session->let_in();
      --most;
    }
  }
  for (auto known = budgets_of_departed_.begin(); known != budgets_of_departed_.end();)
    known = known->second.earn(limits_, now) ? budgets_of_departed_.erase(known) : std::next(known);
  team_sizes_.clear();
  for (; !joins_.empty(); joins_.pop_front()) {
    Join& join = joins_.front();
    ClientConnection* client = session_table_.find(join.connection_id);
    if (client == nullptr) continue;
    // A player who has just been kicked is not yet barred.
    const bool can_join =
        command_buffer != nullptr && most > 0 &&
        (!join.join_request.vouched ||
         std::ranges::count(departures_, join.join_request.player, &Departure::player) == 0);
    if (can_join) {
      let_in(*client, std::move(join), *command_buffer);
      --most;
    } else if (now - join.arrived > limits_.idle_timeout) {
      turn_away(*client, full("the room could not take it in time (--idle-timeout)"),
                join.join_request);
    } else {
      return;
    }
  }
}

void Admission::let_in(ClientConnection& client, Join join, CommandBuffer& command_buffer) {
  const JoinRequest& join_request = join.join_request;
  if (take_over(client, join_request)) return;
  if (const auto objection = objection_to(join_request)) {
    turn_away(client, *objection, join_request);
    return;
  }
  log::info(
      "joined",
      {{"room", room_}, {"player", join_request.player}, {"from", client.transport().address()}});
  Spawn spawn = spawn_for(std::move(join.wanted));
  Session& session = session_table_.add_session(
      {{{}, join_request.player, spawn.archetype, spawn.team, join_request.name},
       room_log_.metadata().epoch,
       0});
  session_table_.attach(session, client, new_ticket(), 0);
  session.let_in();
  // On an open server, a name proves nothing.
  if (const auto known = budgets_of_departed_.extract(join_request.player);
      known && join_request.vouched)
    session.budget() = known.mapped();
  command_buffer.add(std::move(spawn), {&session});
}

Spawn Admission::spawn_for(SpawnRequest wanted) {
  if (team_sizes_.empty()) {
    team_sizes_.resize(game_.teams.size() + 1);
    session_table_.for_each_session(
        [&](const Session& session) { ++team_sizes_.at(wire::number(session.who.team)); });
  }
  const auto last_team = team_sizes_.end() - static_cast<std::ptrdiff_t>(game_.npc_teams);
  const auto first_team = team_sizes_.begin() + (last_team - team_sizes_.begin() > 1 ? 1 : 0);
  const auto smallest = std::min_element(first_team, last_team) - team_sizes_.begin();
  Spawn spawn{.team = wanted.team.value_or(static_cast<TeamId>(smallest)),
              .attributes = std::move(wanted.attributes)};
  const std::size_t rank = team_sizes_[wire::number(spawn.team)]++;

  // In turn within each team, so that teams come out alike.
  std::vector<ArchetypeId> playable;
  for (std::uint32_t i = 0; i < game_.archetypes.size(); ++i) {
    if (game_.archetypes[i].playable) playable.push_back(ArchetypeId{i});
  }
  spawn.archetype = wanted.archetype ? *wanted.archetype : playable[rank % playable.size()];
  return spawn;
}

void Admission::turn_away(ClientConnection& client, const Disconnection& disconnection,
                          const JoinRequest& join_request) {
  disconnect_client(client.transport(), disconnection, room_, join_request.player);
  session_table_.remove(client);
}

void Admission::hang_up(ClientConnection& client, std::optional<Disconnection> disconnection,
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
    end(*session, std::nullopt, disconnection ? wire::name_of(disconnection->reason) : "left");
}

void Admission::end(Session& session, const std::optional<Disconnection>& disconnection,
                    std::string reason) {
  if (ClientConnection* client = session.client()) hang_up(*client, disconnection, false);
  if (session.who.entity != EntityId::none)
    departures_.push_back({{session.who.entity, std::move(reason)}, session.who.player});
  budgets_of_departed_[session.who.player] = session.budget();
  session_table_.remove(session);
}

void Admission::remove_departed(RoomLog& room_log, CommandBuffer* command_buffer) {
  for (Departure& departure : std::exchange(departures_, {})) {
    if (command_buffer != nullptr) command_buffer->add(Despawn{departure.left.entity}, {});
    room_log.note(std::move(departure.left));
  }
}

}  // namespace riposte
