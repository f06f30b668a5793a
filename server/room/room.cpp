#include "room/room.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "log/log.hpp"

#include "wire/events.hpp"
#include "wire/geometry.hpp"

namespace riposte {

Room::Room(std::string name, World world, const Limits& limits, Instant now, Recording recording)
    : name_(std::move(name)),
      world_(std::move(world)),
      limits_(limits),
      last_heard_(now),
      team_sizes_(world_.game().teams.size() + 1),
      greeting_(name_, world_.game(), limits),
      chronicle_(name_, std::move(recording), world_, now) {}

Seat Room::join(std::shared_ptr<Link> link, const Applicant& applicant, wire::Deframer unread) {
  if (sessions_.size() >= limits_.max_room_size) {
    dismiss(*link,
            {v1::Farewell::REASON_FULL,
             fmt::format("the room has {} players (--max-room-size)", sessions_.size())},
            name_, applicant.name);
    return Seat::none;
  }
  log::info("joined", {{"room", name_}, {"player", applicant.name}, {"from", link->address()}});
  const Seat seat{++last_seat_};
  sessions_.emplace(
      seat, Session(std::move(link), applicant.name, spawn_for(applicant), std::move(unread)));
  receive(seat, "", last_heard_);
  return seat;
}

Spawn Room::spawn_for(const Applicant& applicant) {
  const auto first_team = team_sizes_.begin() + (team_sizes_.size() > 1 ? 1 : 0);
  const auto smallest = std::min_element(first_team, team_sizes_.end()) - team_sizes_.begin();
  const TeamId team = applicant.team.value_or(static_cast<TeamId>(smallest));
  const std::size_t rank = team_sizes_[wire::number(team)]++;
  if (applicant.archetype) return {*applicant.archetype, team};

  // In turn within each team, so that teams come out alike.
  std::vector<ArchetypeId> playable;
  for (std::uint32_t i = 0; i < world_.game().archetypes.size(); ++i) {
    if (world_.game().archetypes[i].playable) playable.push_back(ArchetypeId{i});
  }
  return {playable[rank % playable.size()], team};
}

void Room::receive(Seat seat, std::string_view bytes, Instant now) {
  const auto session = sessions_.find(seat);
  if (session == sessions_.end()) return;
  pass_time(now);
  if (const auto dismissal = session->second.receive(bytes, now, sent_)) remove(session, dismissal);
}

void Room::leave(Seat seat) {
  if (const auto session = sessions_.find(seat); session != sessions_.end())
    remove(session, std::nullopt);
}

void Room::close(const std::string& reason, Instant now) {
  while (!sessions_.empty()) remove(sessions_.begin(), shutting_down());
  chronicle_.note(journal::Closed{reason});
  chronicle_.finish(world_, journal::Ending::closed, now);
}

Room::Sessions::iterator Room::remove(Sessions::iterator session,
                                      const std::optional<Dismissal>& dismissal) {
  const Session& player = session->second;
  if (dismissal) {
    dismiss(player.link(), *dismissal, name_, player.name());
  } else {
    log::info("left",
              {{"room", name_}, {"player", player.name()}, {"from", player.link().address()}});
  }
  if (player.entity() != EntityId::none) {
    chronicle_.note(
        journal::Left{player.entity(), dismissal ? wire::name_of(dismissal->reason) : "left"});
    commands_.emplace_back(Despawn{player.entity()});
    origins_.emplace_back();
  }
  --team_sizes_[wire::number(player.team())];
  return sessions_.erase(session);
}

void Room::pass_time(Instant now) {
  if (now - last_heard_ < std::chrono::milliseconds(100)) return;
  const auto gap = now - std::exchange(last_heard_, now);
  for (auto& [seat, session] : sessions_) session.pass_time(gap);
}

void Room::tick(Instant now) {
  pass_time(now);
  gather_commands(now);
  const Events& events = world_.step(commands_);
  answer_commands(events);
  chronicle_.write_step(world_, commands_, events, now);
  commands_.clear();
  origins_.clear();
  frame_.capture(world_, events, names_);
  sent_.note(world_.tick(), now);
  send_updates();
}

void Room::gather_commands(Instant now) {
  const auto period = std::chrono::nanoseconds(std::chrono::seconds(1)) / world_.game().tick_rate;
  const bool stalled =
      now - sent_.of(world_.tick()).value_or(now) > Schedule::max_catch_up * period;
  for (auto& [seat, session] : sessions_) {
    if (stalled) session.note_stall();
    for (const Order& order : session.take_orders(world_, now)) {
      commands_.push_back(order.command);
      origins_.push_back({&session, order.sequence});
    }
  }
}

void Room::answer_commands(const Events& events) {
  for (const Event& event : events) {
    if (const auto* spawned = std::get_if<Spawned>(&event)) {
      Session& session = *origins_[spawned->command].session;
      session.embody(spawned->entity);
      names_.emplace(spawned->entity, session.name());
      const auto& spawn = std::get<Spawn>(commands_[spawned->command]);
      chronicle_.note(
          journal::Joined{spawned->entity, session.name(), spawn.archetype, spawn.team});
    } else if (const auto* despawned = std::get_if<Despawned>(&event)) {
      names_.erase(despawned->entity);
    } else if (const auto* flagged = std::get_if<Flagged>(&event)) {
      heed(*flagged);
    } else if (const auto* violation = std::get_if<Violation>(&event)) {
      log::write(log::Level::debug, "violation",
                 {{"room", name_},
                  {"player", names_[violation->entity]},
                  {"offence", name_of(violation->offence)},
                  {"excess", violation->excess}});
    } else if (const auto* refused = std::get_if<CommandRefused>(&event)) {
      const auto [session, sequence] = origins_[refused->command];
      if (session != nullptr) session->refuse(sequence, refused->reason);
    }
  }
}

void Room::heed(const Flagged& flagged) {
  for (auto& [seat, session] : sessions_) {
    if (session.entity() != flagged.entity) continue;
    if (flagged.alarm == Alarm::kick) session.kick();
    if (flagged.alarm != Alarm::log) return;
    log::warning("flagged", {{"room", name_},
                             {"player", session.name()},
                             {"from", session.link().address()},
                             {"offence", name_of(flagged.offence)},
                             {"score", std::llround(flagged.score)}});
  }
}

void Room::send_updates() {
  for (auto session = sessions_.begin(); session != sessions_.end();) {
    const auto dismissal = session->second.update(frame_, limits_, greeting_);
    session = dismissal ? remove(session, dismissal) : std::next(session);
  }
}

}  // namespace riposte
