#include "room/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ops/log.hpp"
#include "session/disconnection.hpp"
#include "session/update_sessions.hpp"
#include "wire/events.hpp"

namespace riposte {
namespace {

constexpr std::size_t most_welcomes = 32;
/// Entities and connections.
constexpr std::size_t most_in_small_room = 64;
constexpr std::size_t most_welcome_bytes = std::size_t{4} << 20U;
/// How long an input can wait for a backend to step its room.
constexpr std::chrono::seconds longest_wait{1};
/// For a staged character, even on a server that lets nobody resume.
constexpr Duration least_wait_for_player{5000};

const Events& no_events() {
  static const Events none;
  return none;
}

}  // namespace

Room::Room(std::string name, World world, const Limits& limits, Instant now, Recording recording)
    : name_(std::move(name)),
      world_(std::move(world)),
      limits_(limits),
      last_heard_(now),
      last_tick_time_(now),
      shared_welcome_(name_, world_.game(), limits),
      room_log_(
          name_, world_.game(), std::move(recording),
          [this] { return [saved = world_.save()] { return saved.encode(); }; }, now) {
  restore(room_log_.metadata());
  if (world_.game().scripts) scripted_walls_ = world_.named_walls();
  tick_snapshot_.capture_walls(world_);
  send_updates(no_events(), false);
}

void Room::restore(const journal::RoomMetadata& metadata) {
  if (metadata.epoch > 0) order(NewEpoch{metadata.epoch});
  for (const EntityId entity : metadata.leaving) order(Despawn{entity});
  startup_commands_ = command_buffer_.commands.size();
  for (const auto& [entity, joined] : metadata.players) {
    const auto said = metadata.last_said.find(entity);
    Session& session = session_table_.add_session(
        {joined, metadata.epoch, said == metadata.last_said.end() ? 0 : said->second,
         metadata.dropped.contains(entity)});
    if (const auto stays = metadata.lingering.find(entity); stays != metadata.lingering.end())
      session.linger(stays->second);
  }
  if (!metadata.players.empty()) {
    std::vector<EntityView> entities;
    world_.list(entities);
    for (const EntityView& entity : entities) give_summon(entity.id, entity.owner);
  }
  for (const auto& [entity, properties] : metadata.properties) {
    for (const auto& [key, property] : properties) property_store_.set({entity, key, property});
  }
  for (const EntityId entity : metadata.flagged_for_kick) handle_flag({entity, Alarm::kick});
}

ConnectionId Room::join(std::shared_ptr<Transport> transport, const JoinRequest& join_request,
                        wire::Deframer unread, Instant now) {
  ClientConnection& client = session_table_.add_client(std::move(transport), std::move(unread));
  const ConnectionId connection_id = client.connection_id;
  if (join_request.wants_lane) client.open_lane();
  admission_.take(client, join_request, now);
  receive(connection_id, "", now);
  return connection_id;
}

void Room::receive(ConnectionId connection_id, std::string_view bytes, Instant now) {
  ClientConnection* client = session_table_.find(connection_id);
  if (client == nullptr) return;
  prefetch_more();
  pass_time(now);
  const auto disconnection = client->receive(bytes, now, sent_);
  if (disconnection || client->leaving()) hang_up(*client, disconnection, true);
}

void Room::disconnect(ConnectionId connection_id) {
  if (ClientConnection* client = session_table_.find(connection_id))
    hang_up(*client, std::nullopt, false);
}

void Room::hang_up(ClientConnection& client, const std::optional<Disconnection>& disconnection,
                   bool for_good) {
  // A new player costs a paused room a tick, which nobody may force by leaving and joining again.
  departures_.hang_up(client, disconnection,
                      !paused() && (for_good || limits_.grace == Duration{}));
}

void Room::kick(Session& session, const std::string& detail) {
  departures_.end(session, Disconnection{v1::Farewell::REASON_KICKED, detail}, "kicked");
}

bool Room::set_property(journal::PropertySet change) {
  if (!property_store_.set(change)) return false;
  room_log_.note(std::move(change));
  return true;
}

void Room::pause(bool paused, Instant now) {
  if (paused == this->paused()) return;
  room_log_.note(journal::Paused{paused});
  room_log_.write_notes(now);
}

void Room::freeze(Instant now) {
  if (!frozen()) room_log_.note(journal::Paused{.paused = true, .frozen = true});
  room_log_.write_notes(now);
}

tl::expected<std::vector<std::string>, std::vector<Flaw>> Room::patch(const ServedGame& served,
                                                                      Instant now) {
  std::vector<std::string> notes;
  auto patched = world_.patched(served.game, notes);
  if (!patched) return tl::unexpected(patched.error());
  if (const auto flaw = characters_.objection_to(*patched))
    return tl::unexpected(std::vector{*flaw});

  const Disconnection disconnection{v1::Farewell::REASON_PATCHED, "the room has a new game", true};
  session_table_.for_each_client([&](ClientConnection& client) {
    if (client.session != nullptr) departures_.hang_up(client, disconnection, false);
  });
  spectators_.close(disconnection);
  room_log_.write_notes(now);

  const World before = std::exchange(world_, std::move(*patched));
  const Game& game = world_.game();
  room_log_.change_game(before.game(), served, now);
  room_log_.note(journal::Patched{game.name, notes});
  room_log_.write_notes(now);

  session_table_.for_each_session(
      [&](Session& session) { session.change_game(before.game(), game); });
  admission_.change_game();
  shared_welcome_ = SharedWelcome(name_, game, limits_);
  scripted_walls_ = world_.named_walls();
  failures_logged_.clear();
  update_order_ = {};
  tick_snapshot_ = {};
  tick_snapshot_.capture_walls(world_);
  send_updates(no_events(), false);
  log::info("room_patched", {{"room", name_}, {"game", game.name}, {"tick", world_.tick().count}});
  return notes;
}

std::optional<std::string> Room::objection_to_import() const {
  if (stop_) return "the server is stopping";
  const std::optional<Disconnection> objection = admission_.objection_to_one_more();
  return objection ? std::optional(objection->detail) : std::nullopt;
}

bool Room::thinned() const {
  if (throttle_.thinning() == 1) return false;
  for (std::size_t place = 0; place < session_table_.sessions(); ++place) {
    if (session_table_.session(place).in_crowd()) return true;
  }
  return false;
}

bool Room::needs_tick() const {
  return command_buffer_.commands.size() > startup_commands_ || departures_.any_pending() ||
         admission_.has_joins();
}

void Room::close(const Disconnection& disconnection, const std::string& reason, Instant now) {
  session_table_.for_each_session([&](Session& session) {
    departures_.end(session, disconnection, wire::name_of(disconnection.reason));
  });
  session_table_.for_each_client(
      [&](ClientConnection& client) { departures_.hang_up(client, disconnection, true); });
  spectators_.close(disconnection);
  departures_.remove_departed(nullptr);
  characters_.give_up_on_all(wire::name_of(disconnection.reason));
  room_log_.note(journal::Closed{reason});
  room_log_.finish(journal::Ending::closed, now);
}

void Room::close_frozen(const std::optional<journal::Redirect>& moved_to, const std::string& reason,
                        Instant now) {
  const Disconnection disconnection =
      moved_to ? moved(*moved_to) : Disconnection{v1::Farewell::REASON_ROOM_CLOSED, reason};
  session_table_.for_each_client(
      [&](ClientConnection& client) { departures_.hang_up(client, disconnection, false); });
  spectators_.close(disconnection);
  room_log_.note(journal::Closed{.reason = reason, .moved_to = moved_to});
  room_log_.finish(journal::Ending::closed, now);
}

void Room::suspend(Instant now) {
  Disconnection disconnection = shutting_down();
  spectators_.close(disconnection);
  disconnection.resumable = true;
  session_table_.for_each_client(
      [&](ClientConnection& client) { departures_.hang_up(client, disconnection, false); });
  session_table_.for_each_session([&](Session& session) { session.note_presence(room_log_); });
  departures_.remove_departed(nullptr);  // The next server despawns them.
  room_log_.finish(journal::Ending::suspended, now);
}

void Room::abandon_clients(const Disconnection& disconnection) {
  session_table_.for_each_client([&](const ClientConnection& client) {
    disconnect_client(client.transport(), disconnection, name_);
  });
  spectators_.close(disconnection);
}

std::chrono::nanoseconds Room::period() const {
  return std::chrono::nanoseconds(std::chrono::seconds(1)) / world_.game().tick_rate;
}

std::size_t Room::welcomes_a_tick() const {
  return std::clamp<std::size_t>(
      most_welcome_bytes / (shared_welcome_.size() + tick_snapshot_.walls().size()), 1,
      most_welcomes);
}

void Room::pass_time(Instant now) {
  if (now - last_heard_ < std::chrono::milliseconds(100)) return;
  const auto gap = now - std::exchange(last_heard_, now);
  session_table_.for_each_client([&](ClientConnection& client) { client.earn(gap); });
}

void Room::tick(Instant now, const Hook& hook) {
  check_players(now, true);
  gather_commands(now);
  on_phase_end_(metrics::Phase::input);
  const Events& events = world_.step(command_buffer_.commands);
  on_phase_end_(metrics::Phase::step);
  answer_commands(events, now);
  if (hook) hook(events);
  room_log_.write_step(world_, command_buffer_.commands, events, now);
  metrics::count_events(events, world_.tick(), world_.game().tick_rate);
  on_phase_end_(metrics::Phase::record);

  capture_walls();
  command_buffer_.commands.clear();
  command_buffer_.origins.clear();
  startup_commands_ = 0;
  sent_.note(world_.tick(), now);
  send_updates(events, true);
  on_phase_end_(metrics::Phase::send);
}

void Room::idle(Instant now, const Hook& hook) {
  check_players(now, false);
  admission_.admit(welcomes_a_tick(), nullptr, now);
  const bool stalled = room_log_.stalled();
  session_table_.for_each_session([&](Session& session) {
    if (!stalled) session.note_presence(room_log_);
    session.refuse_inputs(stalled || paused() ? now : now - longest_wait,
                          {tick_snapshot_, limits_, now, stalled ? nullptr : &room_log_});
  });
  if (hook) hook(no_events());
  room_log_.write_notes(now);
  // An acknowledgement would now measure the pause, and not the link.
  sent_.ignore_latest();
  send_updates(no_events(), false);
}

void Room::check_players(Instant now, bool ticked) {
  pass_time(now);
  // The server's own stall does not count.
  const auto elapsed =
      std::min(now - std::exchange(last_tick_time_, now), Schedule::max_catch_up * period());
  const std::size_t spare = shared_welcome_.size() + tick_snapshot_.walls().size();
  session_table_.for_each_client([&](ClientConnection& client) {
    if (client.session == nullptr) return;
    prefetch_more();
    if (const auto fault = client.receive_datagrams(sent_)) {
      hang_up(client, fault, true);
    } else if (const auto disconnection = client.check(elapsed, limits_, spare)) {
      hang_up(client, disconnection, false);
    }
  });
  if (paused() || (!ticked && room_log_.stalled())) return;
  if (session_table_.any_away()) check_absences(elapsed);
  characters_.give_up_on_staged(
      world_.tick() - world_.game().ticks(std::max(limits_.grace, least_wait_for_player)),
      "timed_out");
}

void Room::check_absences(std::chrono::nanoseconds elapsed) {
  session_table_.for_each_session([&](Session& session) {
    if (const journal::Lingering* lingering = session.lingering()) {
      if (lingering->until <= world_.tick())
        departures_.end(session, std::nullopt, lingering->reason);
    } else if (session.client() == nullptr && session.stay_away(elapsed) > limits_.grace) {
      log::info("timed_out", {{"room", name_}, {"player", session.who.player}});
      departures_.leave(session, std::nullopt, "timed_out");
    }
  });
}

void Room::gather_commands(Instant now) {
  admission_.admit(welcomes_a_tick(), &command_buffer_, now);
  departures_.remove_departed(&command_buffer_);
  const bool late = now - sent_.latest().value_or(now) > Schedule::max_catch_up * period();
  const InputContext context{tick_snapshot_, limits_, now, &room_log_};
  session_table_.for_each_session([&](Session& session) {
    prefetch_more();
    session.note_presence(room_log_);
    if (late) session.note_stall();
    if (paused()) session.refuse_inputs(now, context);
    session.take_commands(context, command_buffer_);
  });
}

void Room::give_summon(EntityId summon, EntityId owner) {
  Session* session = owner != EntityId::none ? session_table_.find(owner) : nullptr;
  if (session != nullptr && session->can_own_more()) session_table_.give(*session, summon);
}

/// Each is a result too. The log has each handler's at most once a minute.
void Room::note_failure(const ScriptFailed& failure, Instant now) {
  const auto [logged, first] = failures_logged_.try_emplace(failure.handler, now);
  if (!first && now - logged->second < std::chrono::minutes(1)) return;
  logged->second = now;
  log::warning("script_failed", {{"room", name_},
                                 {"handler", failure.handler},
                                 {"file", failure.file},
                                 {"line", failure.line},
                                 {"message", failure.message}});
}

void Room::capture_walls() {
  const auto sets_wall = [](const Command& command) {
    return std::holds_alternative<SetWall>(command);
  };
  const bool scripted = world_.game().scripts && world_.named_walls() != scripted_walls_;
  if (scripted) scripted_walls_ = world_.named_walls();
  if (scripted || std::ranges::any_of(command_buffer_.commands, sets_wall))
    tick_snapshot_.capture_walls(world_);
}

void Room::answer_commands(const Events& events, Instant now) {
  std::vector<Flagged> flags;
  for (const Event& event : events) {
    if (const auto* spawned = std::get_if<Spawned>(&event)) {
      give_summon(spawned->entity, spawned->owner);
      Session* session = spawned->command != no_command
                             ? command_buffer_.origins[spawned->command].session
                             : nullptr;
      if (session != nullptr) {
        session_table_.give(*session, spawned->entity);
        room_log_.note(session->who);
      }
      characters_.finish_entry(*spawned);
    } else if (const auto* despawned = std::get_if<Despawned>(&event)) {
      session_table_.forget(despawned->entity);
      property_store_.forget(despawned->entity);
      characters_.forget(despawned->entity);
    } else if (const auto* refused = std::get_if<CommandRefused>(&event)) {
      characters_.fail_entry(*refused);
      answer(*refused);
    } else if (const auto* flagged = std::get_if<Flagged>(&event)) {
      flags.push_back(*flagged);
    } else if (const auto* violation = std::get_if<Violation>(&event)) {
      note_violation(*violation);
    } else if (const auto* change = std::get_if<PropertyChanged>(&event)) {
      property_store_.set(journal::property_set(*change));
    } else if (const auto* failure = std::get_if<ScriptFailed>(&event)) {
      note_failure(*failure, now);
    } else if (const auto* judged = std::get_if<HitJudged>(&event);
               judged != nullptr && !judged->refusal) {
      if (Session* owner = session_table_.find_owner(judged->cast.caster))
        owner->budget().refund_result();
    }
  }
  // Last, since it can end a session that a command came from.
  for (const Flagged& flagged : flags) handle_flag(flagged);
}

void Room::answer(const CommandRefused& refused) {
  const auto [session, input] = command_buffer_.origins[refused.command];
  if (session == nullptr) return;
  if (session->who.entity != EntityId::none) {
    session->refuse(input, refused.reason);
  } else if (refused.reason == Refusal::bad_value) {
    departures_.end(
        *session,
        Disconnection{v1::Farewell::REASON_BAD_HELLO,
                      "its token has an attribute that cannot be set, or is out of range"},
        "");
  } else {
    departures_.end(*session,
                    full(fmt::format("it cannot be spawned: {}", name_of(refused.reason))), "");
  }
}

void Room::note_violation(const Violation& violation) {
  Session* owner = session_table_.find_owner(violation.entity);
  if (owner != nullptr && violation.offence != Offence::flood) owner->budget().charge_result();
  log::write(log::Level::debug, "violation",
             {{"room", name_},
              {"player", owner != nullptr ? owner->who.player : ""},
              {"offence", name_of(violation.offence)},
              {"excess", violation.excess}});
}

void Room::handle_flag(const Flagged& flagged) {
  Session* session = session_table_.find(flagged.entity);
  if (session == nullptr) return;
  if (flagged.alarm == Alarm::kick) {
    departures_.leave(
        *session,
        Disconnection{v1::Farewell::REASON_CHEATING, "it broke the game's rules too often"},
        "cheating");
  } else if (flagged.alarm == Alarm::log) {
    const ClientConnection* client = session->client();
    log::warning("flagged", {{"room", name_},
                             {"player", session->who.player},
                             {"from", client != nullptr ? client->transport().address() : ""},
                             {"offence", name_of(flagged.offence)},
                             {"score", std::llround(flagged.score)}});
  }
}

void Room::send_updates(const Events& events, bool ticked) {
  tick_snapshot_.capture(world_, events, session_table_.names, property_store_);
  load_for_updates(tick_snapshot_, session_table_.sessions());
  messages_.begin_reading(session_table_.sessions());
  UpdateContext context{tick_snapshot_,
                        shared_welcome_,
                        messages_,
                        limits_.client_budget,
                        room_log_.metadata().epoch,
                        ticked,
                        paused() || (!ticked && room_log_.stalled()),
                        throttle_};
  if (stop_)
    context.stops_in = std::max(std::chrono::floor<Duration>(*stop_ - last_tick_time_), {});
  const std::span<Session* const> sessions = update_order_.of(session_table_, tick_snapshot_);
  fanout_(sessions.size(), [&](std::size_t first, std::size_t end) {
    update_sessions(sessions.subspan(first, end - first), context);
  });
  if (!messages_.empty()) forget_sent_messages();
  spectators_.show(tick_snapshot_, shared_welcome_, context.paused);
  list_next_tick(sessions);
}

void Room::list_next_tick(std::span<Session* const> sessions) {
  next_tick_.clear();
  if (sessions.empty() ||
      tick_snapshot_.entities().ids().size() + session_table_.clients() > most_in_small_room)
    return;
  next_tick_.add(this);
  sent_.list_memory(next_tick_);
  session_table_.list_memory(next_tick_);
  for (const Session* session : sessions) session->list_heads(next_tick_);
  command_buffer_.list_memory(next_tick_, 2 * sessions.size());  // A stride and a turn for each.
  tick_snapshot_.entities().list_memory_of_step(next_tick_);
  tick_snapshot_.list_memory(next_tick_);
  next_tick_.add_all(sessions);
  for (const Session* session : sessions.first(std::min<std::size_t>(sessions.size(), 2)))
    session->list_memory(next_tick_);
}

void Room::forget_sent_messages() {
  std::uint64_t read_by_all = messages_.latest();
  session_table_.for_each_session([&](const Session& session) {
    read_by_all = std::min(read_by_all, session.messages_read().value_or(read_by_all));
  });
  messages_.forget(read_by_all);
}

}  // namespace riposte
