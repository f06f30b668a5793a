#include "room/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "log/log.hpp"
#include "wire/events.hpp"

namespace riposte {
namespace {

constexpr std::size_t most_welcomes = 32;
constexpr std::size_t sends_in_run = 64;
constexpr std::size_t most_welcome_bytes = std::size_t{4} << 20U;
/// How long an input can wait for a backend to step its room.
constexpr std::chrono::seconds longest_wait{1};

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
      last_beat_(now),
      greeting_(name_, world_.game(), limits),
      chronicle_(
          name_, world_.game(), std::move(recording),
          [this] { return [saved = world_.save()] { return saved.encode(); }; }, now) {
  restore(chronicle_.remembered());
  frame_.capture_walls(world_);
  send_updates(no_events(), false);
}

void Room::restore(const journal::Register& remembered) {
  if (remembered.epoch > 0) order(NewEpoch{remembered.epoch});
  for (const EntityId entity : remembered.leaving) order(Despawn{entity});
  preamble_ = agenda_.commands.size();
  for (const auto& [entity, joined] : remembered.players) {
    const auto said = remembered.last_said.find(entity);
    seating_.add_session({joined, remembered.epoch,
                          said == remembered.last_said.end() ? 0 : said->second,
                          remembered.dropped.contains(entity)});
  }
  for (const auto& [entity, properties] : remembered.properties) {
    for (const auto& [key, property] : properties) billboard_.set({entity, key, property});
  }
  for (const EntityId entity : remembered.flagged_for_kick) heed({entity, Alarm::kick});
}

Seat Room::join(std::shared_ptr<Link> link, const Applicant& applicant, wire::Deframer unread,
                Instant now) {
  Line& line = seating_.add_line(std::move(link), std::move(unread));
  const Seat seat = line.seat;
  if (applicant.wants_lane) line.open_lane();
  reception_.take(line, applicant, now);
  receive(seat, "", now);
  return seat;
}

void Room::receive(Seat seat, std::string_view bytes, Instant now) {
  Line* line = seating_.find(seat);
  if (line == nullptr) return;
  pass_time(now);
  const auto dismissal = line->receive(bytes, now, sent_);
  if (dismissal || line->leaving()) hang_up(*line, dismissal, true);
}

void Room::disconnect(Seat seat) {
  if (Line* line = seating_.find(seat)) hang_up(*line, std::nullopt, false);
}

void Room::hang_up(Line& line, const std::optional<Dismissal>& dismissal, bool for_good) {
  // A new player costs a paused room a tick, which nobody may force by leaving and joining again.
  reception_.hang_up(line, dismissal, !paused() && (for_good || limits_.grace == Duration{}));
}

void Room::kick(Session& session, const std::string& detail) {
  reception_.end(session, Dismissal{v1::Farewell::REASON_KICKED, detail}, "kicked");
  kicked_ = true;
}

bool Room::set_property(journal::PropertySet change) {
  if (!billboard_.set(change)) return false;
  chronicle_.note(std::move(change));
  return true;
}

void Room::pause(bool paused, Instant now) {
  if (paused == this->paused()) return;
  chronicle_.note(journal::Paused{paused});
  chronicle_.write_notes(now);
}

bool Room::thinned() const {
  if (pace_.thinning() == 1) return false;
  for (std::size_t place = 0; place < seating_.sessions(); ++place) {
    if (seating_.session(place).in_crowd()) return true;
  }
  return false;
}

bool Room::needs_tick() const {
  return agenda_.commands.size() > preamble_ || kicked_ || reception_.has_joins();
}

void Room::close(const Dismissal& dismissal, const std::string& reason, Instant now) {
  seating_.for_each_session([&](Session& session) {
    reception_.end(session, dismissal, wire::name_of(dismissal.reason));
  });
  seating_.for_each_line([&](Line& line) { reception_.hang_up(line, dismissal, true); });
  gallery_.close(dismissal);
  reception_.see_off(chronicle_, nullptr);
  chronicle_.note(journal::Closed{reason});
  chronicle_.finish(journal::Ending::closed, now);
}

void Room::suspend(Instant now) {
  Dismissal dismissal = shutting_down();
  gallery_.close(dismissal);
  dismissal.resumable = true;
  seating_.for_each_line([&](Line& line) { reception_.hang_up(line, dismissal, false); });
  seating_.for_each_session([&](Session& session) { session.note_presence(chronicle_); });
  reception_.see_off(chronicle_, nullptr);  // The next server despawns them.
  chronicle_.finish(journal::Ending::suspended, now);
}

std::chrono::nanoseconds Room::period() const {
  return std::chrono::nanoseconds(std::chrono::seconds(1)) / world_.game().tick_rate;
}

std::size_t Room::welcomes_a_tick() const {
  return std::clamp<std::size_t>(most_welcome_bytes / (greeting_.size() + frame_.walls().size()), 1,
                                 most_welcomes);
}

void Room::pass_time(Instant now) {
  if (now - last_heard_ < std::chrono::milliseconds(100)) return;
  const auto gap = now - std::exchange(last_heard_, now);
  seating_.for_each_line([&](Line& line) { line.earn(gap); });
}

void Room::tick(Instant now, const Hook& hook) {
  check_players(now, true);
  gather_commands(now);
  lap_(metrics::Phase::input);
  const Events& events = world_.step(agenda_.commands);
  lap_(metrics::Phase::step);
  answer_commands(events);
  if (hook) hook(events);
  chronicle_.write_step(world_, agenda_.commands, events, now);
  metrics::count_events(events, world_.tick(), world_.game().tick_rate);
  lap_(metrics::Phase::record);

  if (std::ranges::any_of(agenda_.commands, [](const Command& command) {
        return std::holds_alternative<SetWall>(command);
      }))
    frame_.capture_walls(world_);
  agenda_.commands.clear();
  agenda_.origins.clear();
  preamble_ = 0;
  sent_.note(world_.tick(), now);
  send_updates(events, true);
  lap_(metrics::Phase::send);
}

void Room::idle(Instant now, const Hook& hook) {
  check_players(now, false);
  reception_.admit(welcomes_a_tick(), nullptr, now);
  const bool stalled = chronicle_.stalled();
  seating_.for_each_session([&](Session& session) {
    if (!stalled) session.note_presence(chronicle_);
    session.refuse_inputs(stalled || paused() ? now : now - longest_wait, now,
                          stalled ? nullptr : &chronicle_);
  });
  if (hook) hook(no_events());
  chronicle_.write_notes(now);
  // An acknowledgement would now measure the pause, and not the link.
  sent_.spoil_latest();
  send_updates(no_events(), false);
}

void Room::check_players(Instant now, bool ticked) {
  pass_time(now);
  // The server's own stall does not count.
  const auto elapsed =
      std::min(now - std::exchange(last_beat_, now), Schedule::max_catch_up * period());
  const std::size_t spare = greeting_.size() + frame_.walls().size();
  seating_.for_each_line([&](Line& line) {
    if (line.session == nullptr) return;
    if (const auto fault = line.receive_datagrams(sent_)) {
      hang_up(line, fault, true);
    } else if (const auto dismissal = line.check(elapsed, limits_, spare)) {
      hang_up(line, dismissal, false);
    }
  });
  if (paused() || (!ticked && chronicle_.stalled())) return;
  seating_.for_each_session([&](Session& session) {
    if (session.line() == nullptr && session.stay_away(elapsed) > limits_.grace) {
      log::info("timed_out", {{"room", name_}, {"player", session.who.player}});
      reception_.end(session, std::nullopt, "timed_out");
    }
  });
}

void Room::gather_commands(Instant now) {
  reception_.admit(welcomes_a_tick(), &agenda_, now);
  reception_.see_off(chronicle_, &agenda_);
  kicked_ = false;
  const bool late = now - sent_.latest().value_or(now) > Schedule::max_catch_up * period();
  seating_.for_each_session([&](Session& session) {
    session.note_presence(chronicle_);
    if (late) session.note_stall();
    if (paused()) session.refuse_inputs(now, now, &chronicle_);
    session.take_orders(world_, now, agenda_, chronicle_);
  });
}

void Room::answer_commands(const Events& events) {
  for (const Event& event : events) {
    if (const auto* spawned = std::get_if<Spawned>(&event)) {
      Session* session = agenda_.origins[spawned->command].session;
      if (session == nullptr) continue;
      seating_.embody(*session, spawned->entity);
      chronicle_.note(session->who);
    } else if (const auto* despawned = std::get_if<Despawned>(&event)) {
      seating_.names.erase(despawned->entity);
      billboard_.forget(despawned->entity);
    } else if (const auto* refused = std::get_if<CommandRefused>(&event)) {
      answer(*refused);
    }
  }
  // Last, since it can end a session that a command came from.
  for (const Event& event : events) {
    if (const auto* flagged = std::get_if<Flagged>(&event)) heed(*flagged);
    if (const auto* violation = std::get_if<Violation>(&event)) {
      const Session* session = seating_.find(violation->entity);
      log::write(log::Level::debug, "violation",
                 {{"room", name_},
                  {"player", session != nullptr ? session->who.player : ""},
                  {"offence", name_of(violation->offence)},
                  {"excess", violation->excess}});
    }
  }
}

void Room::answer(const CommandRefused& refused) {
  const auto [session, input] = agenda_.origins[refused.command];
  if (session == nullptr) return;
  if (session->who.entity != EntityId::none) {
    session->refuse(input, refused.reason);
  } else if (refused.reason == Refusal::bad_value) {
    reception_.end(*session,
                   Dismissal{v1::Farewell::REASON_BAD_HELLO,
                             "its token has an attribute that cannot be set, or is out of range"},
                   "");
  } else {
    reception_.end(*session, full(fmt::format("it cannot be spawned: {}", name_of(refused.reason))),
                   "");
  }
}

void Room::heed(const Flagged& flagged) {
  Session* session = seating_.find(flagged.entity);
  if (session == nullptr) return;
  if (flagged.alarm == Alarm::kick) {
    reception_.end(*session,
                   Dismissal{v1::Farewell::REASON_CHEATING, "it broke the game's rules too often"},
                   "cheating");
  } else if (flagged.alarm == Alarm::log) {
    const Line* line = session->line();
    log::warning("flagged", {{"room", name_},
                             {"player", session->who.player},
                             {"from", line != nullptr ? line->link().address() : ""},
                             {"offence", name_of(flagged.offence)},
                             {"score", std::llround(flagged.score)}});
  }
}

/// All are made before any is sent, since the kernel's work would push the frame out of the caches.
void Room::update_sessions(const Bulletin& bulletin, std::size_t first, std::size_t end) const {
  static thread_local std::array<std::string, sends_in_run> streams;
  for (std::size_t place = first; place < end; ++place) {
    if (place + 2 < end) prefetch(&seating_.session(place + 2));
    if (place + 1 < end) seating_.session(place + 1).foresee_update();
    streams.at(place - first).clear();
    seating_.session(place).update(bulletin, streams.at(place - first));
  }
  for (std::size_t place = first; place < end; ++place) {
    if (const std::string& bytes = streams.at(place - first); !bytes.empty())
      seating_.session(place).line()->link().send(bytes);
  }
}

void Room::send_updates(const Events& events, bool ticked) {
  frame_.capture(world_, events, seating_.names, billboard_);
  Bulletin bulletin{frame_,
                    greeting_,
                    limits_.client_budget,
                    chronicle_.remembered().epoch,
                    ticked,
                    paused() || (!ticked && chronicle_.stalled()),
                    pace_};
  if (stop_) bulletin.stops_in = std::max(std::chrono::floor<Duration>(*stop_ - last_beat_), {});
  fanout_(seating_.sessions(), [&](std::size_t first, std::size_t end) {
    for (; first < end; first += sends_in_run)
      update_sessions(bulletin, first, std::min(first + sends_in_run, end));
  });
  gallery_.show(frame_, greeting_, bulletin.paused);
}

}  // namespace riposte
