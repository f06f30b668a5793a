#include "session/admission.hpp"

#include <fmt/format.h>

#include "crypto/crypto.hpp"
#include "ops/log.hpp"
#include "session/disconnection.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

/// A client that has no ticket gets a new one.
void attach(Session& session, ClientConnection& client, const JoinRequest& join_request,
            SessionTable& session_table) {
  const bool has_ticket = !join_request.ticket.empty();
  if (const auto issued = join_request.issued; issued && *issued > 0) {
    const auto time = std::chrono::ceil<journal::WallTime>(std::chrono::duration<double>(*issued));
    session.issued = std::max(time, session.issued.value_or(time));
  }
  session_table.attach(session, client, has_ticket ? join_request.ticket : random_bytes(16),
                       has_ticket ? join_request.received : 0);
}

bool is_issued_after(journal::WallTime time, const JoinRequest& join_request) {
  return join_request.issued.value_or(0) > std::chrono::duration<double>(time).count();
}

}  // namespace

void Admission::take(ClientConnection& client, const JoinRequest& join_request, Instant now) {
  if (take_known(client, join_request)) return;
  std::optional<Disconnection> objection;
  if (characters_.staged_for(join_request) == nullptr) {
    if (const auto wanted = check(join_request); !wanted) objection = wanted.error();
  }
  if (!objection && joins_.size() >= limits_.max_room_size)
    objection =
        full(fmt::format("{} players wait to join the room (--max-room-size)", joins_.size()));
  if (objection) {
    turn_away(client, *objection, join_request);
  } else {
    joins_.push_back({client.connection_id, join_request, now});
  }
}

bool Admission::take_known(ClientConnection& client, const JoinRequest& join_request) {
  const auto send_away = [&](const Disconnection& disconnection) {
    turn_away(client, disconnection, join_request);
    return true;
  };
  if (const auto objection = check_features(join_request, features_)) return send_away(*objection);
  if (is_barred(join_request))
    return send_away(unauthorized("it was kicked, and needs a token whose \"iat\" is later"));

  const bool has_ticket = !join_request.ticket.empty();
  const auto find_by_name = [&] {
    // On an open server a name proves nothing, and takes over only an entity that nobody can
    // resume.
    return join_request.vouched ? session_table_.find_player(join_request.player)
                                : session_table_.find_unattended(join_request.player);
  };
  Session* session = has_ticket ? session_table_.find_ticket(join_request.ticket) : find_by_name();
  if (session != nullptr) {
    // A new ticket would be unknown in the copy of a room that is moving.
    if (!has_ticket && room_log_.metadata().frozen) return false;
    resume(*session, client, join_request);
    return true;
  }
  if (characters_.staged_for(join_request) != nullptr) return false;
  if (const std::string* character = characters_.frozen_for(join_request)) {
    if (!has_ticket) return send_away(full("its character is being handed off to another room"));
    departures_.waiting().add(*character, client);
    return true;
  }
  const journal::KnownCharacter* gone =
      has_ticket || join_request.vouched ? characters_.handed_off(join_request) : nullptr;
  if (has_ticket)
    return send_away(gone != nullptr && gone->settled ? moved(gone->settled->redirect)
                                                      : no_session());
  if (gone != nullptr && !is_issued_after(gone->changed, join_request))
    return send_away(
        unauthorized("its character has been handed off to another room; to start "
                     "afresh here, it needs a token whose \"iat\" is later"));
  // Or it would get a blank character, whose save might replace the real one.
  const auto is_its_save = [&](const auto& known) {
    return known.second.saved_for == join_request.player &&
           !is_issued_after(known.second.old_tokens, join_request);
  };
  if (join_request.vouched && std::ranges::any_of(characters_.table().known, is_its_save))
    return send_away(
        unauthorized("its character has left the room as a parcel; import that, or to start "
                     "afresh, give it a token whose \"iat\" is later"));
  return false;
}

void Admission::resume(Session& session, ClientConnection& client,
                       const JoinRequest& join_request) {
  if (ClientConnection* old = session.client()) departures_.hang_up(*old, replaced(), false);
  log::info(
      "resumed",
      {{"room", room_}, {"player", session.who.player}, {"from", client.transport().address()}});
  attach(session, client, join_request, session_table_);
  resumes_.push_back(client.connection_id);
}

bool Admission::is_barred(const JoinRequest& join_request) const {
  const auto& kicked = room_log_.metadata().kicked;
  const auto kick = join_request.vouched ? kicked.find(join_request.player) : kicked.end();
  return kick != kicked.end() && !is_issued_after(kick->second, join_request);
}

std::optional<Disconnection> Admission::objection_to_one_more() const {
  const journal::CharacterTable& table = characters_.table();
  const std::size_t players = session_table_.sessions() + table.staged.size() + table.frozen.size();
  if (players < limits_.max_room_size) return std::nullopt;
  return full(fmt::format("the room has {} players (--max-room-size)", players));
}

tl::expected<SpawnRequest, Disconnection> Admission::check(const JoinRequest& join_request) const {
  auto wanted = join_request.wanted && join_request.wanted_in == world_.shared_game()
                    ? *join_request.wanted
                    : spawn_request_of(join_request, world_.game());
  const std::optional<Disconnection> objection =
      join_request.unwelcome ? join_request.unwelcome : objection_to_one_more();
  if (wanted && objection) return tl::unexpected(*objection);
  return wanted;
}

bool Admission::has_joins() const {
  return !joins_.empty() || std::ranges::any_of(characters_.table().staged, [](const auto& staged) {
    return !staged.second.waits;
  });
}

void Admission::admit(std::size_t most, CommandBuffer* command_buffer, Instant now) {
  for (; most > 0 && !resumes_.empty(); resumes_.pop_front()) {
    const ClientConnection* client = session_table_.find(resumes_.front());
    if (client != nullptr && client->session != nullptr) {
      client->session->let_in();
      --most;
    }
  }
  departures_.refill_budgets(limits_, now);
  departures_.waiting().keep_alive(now);
  if (command_buffer != nullptr) {
    restore_scores(*command_buffer);
    bring_in_unattended(*command_buffer);
  }

  team_sizes_.clear();
  for (; !joins_.empty(); joins_.pop_front()) {
    const Join& join = joins_.front();
    ClientConnection* client = session_table_.find(join.connection_id);
    if (client == nullptr) continue;
    // A player who has just been kicked is not yet barred.
    const bool can_join =
        command_buffer != nullptr && most > 0 &&
        (!join.join_request.vouched || !departures_.is_pending(join.join_request.player));
    if (can_join) {
      let_in(*client, join.join_request, *command_buffer);
      --most;
    } else if (now - join.arrived > limits_.idle_timeout) {
      turn_away(*client, full("the room could not take it in time (--idle-timeout)"),
                join.join_request);
    } else {
      return;
    }
  }
}

void Admission::restore_scores(CommandBuffer& command_buffer) {
  const auto& scores = room_log_.metadata().scores;
  for (const std::string& player : std::exchange(newcomers_, {})) {
    const auto kept = scores.find(player);
    const Session* session = kept != scores.end() ? session_table_.find_player(player) : nullptr;
    if (session == nullptr || session->who.entity == EntityId::none) continue;
    const Tick ago = world_.tick() + Tick{2} - kept->second.tick;  // It is as of the tick before.
    command_buffer.add(RaiseScore{session->who.entity, kept->second.score, ago}, {});
  }
}

Session* Admission::bring_in(const std::string& character, CommandBuffer& command_buffer) {
  auto entry = characters_.begin_entry(character, command_buffer.commands.size());
  if (!entry) return nullptr;
  Session* session =
      entry->session ? &session_table_.add_session(std::move(*entry->session)) : nullptr;
  if (session != nullptr) newcomers_.push_back(session->who.player);
  command_buffer.add(std::move(entry->command), {session});
  return session;
}

void Admission::bring_in_unattended(CommandBuffer& command_buffer) {
  const auto& staged = characters_.table().staged;
  for (auto next = staged.begin(); next != staged.end();) {
    const auto& [character, held] = *next++;
    if (!held.waits) bring_in(character, command_buffer);
  }
}

void Admission::let_in(ClientConnection& client, const JoinRequest& join_request,
                       CommandBuffer& command_buffer) {
  if (take_known(client, join_request)) return;
  Session* session = nullptr;
  if (const std::string* character = characters_.staged_for(join_request)) {
    session = bring_in(*character, command_buffer);
    if (session == nullptr) {
      turn_away(client, no_session(), join_request);
      return;
    }
  } else if (auto wanted = check(join_request)) {
    Spawn spawn = spawn_for(std::move(*wanted));
    session = &session_table_.add_session(
        {{{}, join_request.player, spawn.archetype, spawn.team, join_request.name},
         room_log_.metadata().epoch,
         0});
    command_buffer.add(std::move(spawn), {session});
    if (join_request.vouched || world_.game().linger > Duration{})
      newcomers_.push_back(join_request.player);
  } else {
    turn_away(client, wanted.error(), join_request);
    return;
  }

  log::info(
      "joined",
      {{"room", room_}, {"player", session->who.player}, {"from", client.transport().address()}});
  attach(*session, client, join_request, session_table_);
  session->let_in();
  if (const auto budget = departures_.take_budget_of(join_request.player);
      budget && join_request.vouched)
    session->budget() = *budget;
}

Spawn Admission::spawn_for(SpawnRequest wanted) {
  const Game& game = world_.game();
  if (team_sizes_.empty()) {
    team_sizes_.resize(game.teams.size() + 1);
    session_table_.for_each_session(
        [&](const Session& session) { ++team_sizes_.at(wire::number(session.who.team)); });
  }
  const auto last_team = team_sizes_.end() - static_cast<std::ptrdiff_t>(game.npc_teams);
  const auto first_team = team_sizes_.begin() + (last_team - team_sizes_.begin() > 1 ? 1 : 0);
  const auto smallest = std::min_element(first_team, last_team) - team_sizes_.begin();
  Spawn spawn{.team = wanted.team.value_or(static_cast<TeamId>(smallest)),
              .attributes = std::move(wanted.attributes)};
  const std::size_t rank = team_sizes_[wire::number(spawn.team)]++;

  // In turn within each team, so that teams come out alike.
  std::vector<ArchetypeId> playable;
  for (std::uint32_t i = 0; i < game.archetypes.size(); ++i) {
    if (game.archetypes[i].playable) playable.push_back(ArchetypeId{i});
  }
  spawn.archetype = wanted.archetype ? *wanted.archetype : playable[rank % playable.size()];
  return spawn;
}

void Admission::turn_away(ClientConnection& client, const Disconnection& disconnection,
                          const JoinRequest& join_request) {
  disconnect_client(client.transport(), disconnection, room_, join_request.player);
  session_table_.remove(client);
}

}  // namespace riposte
