#include "room/reception.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "log/log.hpp"
#include "wire/events.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

std::string new_ticket() { return random_bytes(16); }

}  // namespace

void Reception::take(Line& line, const Applicant& applicant, Instant now) {
  if (!applicant.ticket.empty()) {
    if (Session* session = seating_.find_ticket(applicant.ticket)) {
      resume(*session, line, applicant.ticket, applicant.received);
    } else {
      turn_away(line, no_session(), applicant);
    }
    return;
  }
  if (take_over(line, applicant)) return;
  auto wishes = wishes_of(applicant, game_);
  std::optional<Dismissal> objection = wishes ? objection_to(applicant) : wishes.error();
  if (!objection && joins_.size() >= limits_.max_room_size)
    objection =
        full(fmt::format("{} players wait to join the room (--max-room-size)", joins_.size()));
  if (objection) {
    turn_away(line, *objection, applicant);
  } else {
    joins_.push_back({line.seat, applicant, std::move(*wishes), now});
  }
}

bool Reception::take_over(Line& line, const Applicant& applicant) {
  Session* session = applicant.vouched ? seating_.find_player(applicant.player) : nullptr;
  if (session == nullptr || is_barred(applicant)) return false;
  resume(*session, line, new_ticket(), 0);
  return true;
}

void Reception::resume(Session& session, Line& line, std::string ticket, std::uint64_t received) {
  if (Line* old = session.line())
    hang_up(*old,
            Dismissal{v1::Farewell::REASON_REPLACED, "another connection has taken its place"},
            false);
  log::info("resumed",
            {{"room", room_}, {"player", session.who.player}, {"from", line.link().address()}});
  seating_.attach(session, line, std::move(ticket), received);
  resumes_.push_back(line.seat);
}

bool Reception::is_barred(const Applicant& applicant) const {
  const auto& kicked = chronicle_.remembered().kicked;
  const auto kick = applicant.vouched ? kicked.find(applicant.player) : kicked.end();
  return kick != kicked.end() &&
         applicant.issued.value_or(0) <= std::chrono::duration<double>(kick->second).count();
}

std::optional<Dismissal> Reception::objection_to(const Applicant& applicant) const {
  if (is_barred(applicant))
    return unauthorized("it was kicked, and needs a token whose \"iat\" is later");
  if (applicant.unwelcome) return applicant.unwelcome;
  if (seating_.sessions() < limits_.max_room_size) return std::nullopt;
  return full(fmt::format("the room has {} players (--max-room-size)", seating_.sessions()));
}

void Reception::admit(std::size_t most, Agenda* agenda, Instant now) {
  for (; most > 0 && !resumes_.empty(); resumes_.pop_front()) {
    if (const Line* line = seating_.find(resumes_.front())) {
      line->session->let_in();
      --most;
    }
  }
  team_sizes_.clear();
  for (; !joins_.empty(); joins_.pop_front()) {
    Join& join = joins_.front();
    Line* line = seating_.find(join.seat);
    if (line == nullptr) continue;
    // A player who has just been kicked is not yet barred.
    const bool can_join =
        agenda != nullptr && most > 0 &&
        (!join.applicant.vouched ||
         std::ranges::count(departures_, join.applicant.player, &Departure::player) == 0);
    if (can_join) {
      seat(*line, std::move(join), *agenda);
      --most;
    } else if (now - join.arrived > limits_.idle_timeout) {
      turn_away(*line, full("the room could not take it in time (--idle-timeout)"), join.applicant);
    } else {
      return;
    }
  }
}

void Reception::seat(Line& line, Join join, Agenda& agenda) {
  const Applicant& applicant = join.applicant;
  if (take_over(line, applicant)) return;
  if (const auto objection = objection_to(applicant)) {
    turn_away(line, *objection, applicant);
    return;
  }
  log::info("joined",
            {{"room", room_}, {"player", applicant.player}, {"from", line.link().address()}});
  Spawn spawn = spawn_for(std::move(join.wishes));
  Session& session =
      seating_.add_session({{{}, applicant.player, spawn.archetype, spawn.team, applicant.name},
                            chronicle_.remembered().epoch,
                            0});
  seating_.attach(session, line, new_ticket(), 0);
  session.let_in();
  agenda.add(std::move(spawn), {&session});
}

Spawn Reception::spawn_for(Wishes wishes) {
  if (team_sizes_.empty()) {
    team_sizes_.resize(game_.teams.size() + 1);
    seating_.for_each_session(
        [&](const Session& session) { ++team_sizes_.at(wire::number(session.who.team)); });
  }
  const auto first_team = team_sizes_.begin() + (team_sizes_.size() > 1 ? 1 : 0);
  const auto smallest = std::min_element(first_team, team_sizes_.end()) - team_sizes_.begin();
  Spawn spawn{.team = wishes.team.value_or(static_cast<TeamId>(smallest)),
              .attributes = std::move(wishes.attributes)};
  const std::size_t rank = team_sizes_[wire::number(spawn.team)]++;

  // In turn within each team, so that teams come out alike.
  std::vector<ArchetypeId> playable;
  for (std::uint32_t i = 0; i < game_.archetypes.size(); ++i) {
    if (game_.archetypes[i].playable) playable.push_back(ArchetypeId{i});
  }
  spawn.archetype = wishes.archetype ? *wishes.archetype : playable[rank % playable.size()];
  return spawn;
}

void Reception::turn_away(Line& line, const Dismissal& dismissal, const Applicant& applicant) {
  dismiss(line.link(), dismissal, room_, applicant.player);
  seating_.remove(line);
}

void Reception::hang_up(Line& line, std::optional<Dismissal> dismissal, bool for_good) {
  Session* session = line.session;
  const std::string player = session != nullptr ? session->who.player : "";
  if (dismissal) {
    dismissal->resumable &= session != nullptr && !for_good;
    if (session != nullptr) session->append_unsure_events(dismissal->missed);
    dismiss(line.link(), *dismissal, room_, player);
  } else {
    log::info(for_good ? "left" : "disconnected",
              {{"room", room_}, {"player", player}, {"from", line.link().address()}});
    line.link().close();
  }
  seating_.remove(line);
  if (session != nullptr && for_good)
    end(*session, std::nullopt, dismissal ? wire::name_of(dismissal->reason) : "left");
}

void Reception::end(Session& session, const std::optional<Dismissal>& dismissal,
                    std::string reason) {
  if (Line* line = session.line()) hang_up(*line, dismissal, false);
  if (session.who.entity != EntityId::none)
    departures_.push_back({{session.who.entity, std::move(reason)}, session.who.player});
  seating_.remove(session);
}

void Reception::see_off(Chronicle& chronicle, Agenda* agenda) {
  for (Departure& departure : std::exchange(departures_, {})) {
    if (agenda != nullptr) agenda->add(Despawn{departure.left.entity}, {});
    chronicle.note(std::move(departure.left));
  }
}

}  // namespace riposte
