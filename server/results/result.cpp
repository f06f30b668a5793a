#include "results/result.hpp"

#include "game_file/id_names.hpp"
#include "journal/folder.hpp"
#include "results/parcels.hpp"
#include "results/script_values.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

using wire::number;

class ResultBuilder {
 public:
  ResultBuilder(const journal::Results& results, const Game& game, v1::Result& out)
      : results_(results), game_(game), out_(out) {}

  void operator()(const journal::Joined& note) const {
    auto& joined = *out_.mutable_joined();
    write(note.entity, joined.mutable_party());
    joined.set_archetype(name_in(game_, note.archetype));
    joined.set_team(name_in(game_, note.team));
    joined.set_name(note.name);
  }
  void operator()(const journal::Left& note) const {
    write(note.entity, out_.mutable_left()->mutable_party());
    out_.mutable_left()->set_reason(note.reason);
    if (note.id.character.empty()) return;
    out_.mutable_left()->mutable_party()->set_player(note.player);
    write_parcel(note.id, note.player, *out_.mutable_left()->mutable_parcel());
    out_.mutable_left()->mutable_parcel()->set_data(note.parcel);
  }
  void operator()(const journal::Lingering& note) const {
    auto& lingering = *out_.mutable_lingering();
    write(note.entity, lingering.mutable_party());
    lingering.set_reason(note.reason);
    lingering.set_until_tick(number(note.until));
  }
  void operator()(const journal::Exported& note) const {
    write(note.entity, out_.mutable_exported()->mutable_party());
    write_parcel(note, *out_.mutable_exported()->mutable_parcel());
  }
  void operator()(const journal::Imported& note) const {
    write_verdict(note, *out_.mutable_imported());
  }
  void operator()(const journal::Entered& note) const {
    auto& entered = *out_.mutable_entered();
    write(note.entity, entered.mutable_party());
    write_parcel(note.id, entered.party().player(), *entered.mutable_parcel());
  }
  void operator()(const journal::Settled& note) const {
    write_verdict({note.id, note.player, note.verdict}, *out_.mutable_settled());
  }
  void operator()(const journal::Patched& note) const {
    out_.mutable_patched()->set_game(note.game);
    for (const std::string& text : note.notes) out_.mutable_patched()->add_notes(printable(text));
  }
  void operator()(const journal::Gap& note) const {
    out_.mutable_gap()->set_from_tick(number(note.from));
    out_.mutable_gap()->set_undone(note.undone);
  }
  void operator()(const journal::Closed& note) const {
    out_.mutable_closed()->set_reason(note.reason);
    out_.mutable_closed()->set_failed(note.failed);
    if (!note.moved_to) return;
    out_.mutable_closed()->mutable_moved_to()->set_address(note.moved_to->address);
    out_.mutable_closed()->mutable_moved_to()->set_web_address(note.moved_to->web_address);
  }

  void operator()(const journal::Created& /*note*/) const { out_.mutable_created(); }
  void operator()(const journal::Dropped& note) const {
    write(note.entity, out_.mutable_dropped()->mutable_party());
  }
  void operator()(const journal::Resumed& note) const {
    write(note.entity, out_.mutable_resumed()->mutable_party());
  }
  void operator()(const journal::Said& note) const {
    auto& message = *out_.mutable_message();
    write(note.entity, message.mutable_party());
    message.set_sequence(note.input);
    message.set_data(note.data);
  }
  void operator()(const journal::PropertySet& note) const {
    auto& set = *out_.mutable_property_set();
    write(note.entity, set.mutable_party());
    set.set_name(note.name);
    if (!note.property) return;
    set.set_value(note.property->value);
    const std::size_t visibility = number(note.property->shown_to);
    if (visibility < journal::visibility_names.size())
      set.set_audience(std::string(journal::visibility_names.at(visibility)));
  }
  void operator()(const journal::Applied& note) const { out_.mutable_applied()->set_key(note.key); }
  void operator()(const journal::Paused& note) const {
    out_.mutable_paused()->set_paused(note.paused);
    out_.mutable_paused()->set_frozen(note.frozen);
  }
  void operator()(const journal::Recovered& note) const {
    out_.mutable_recovered()->set_epoch(note.epoch);
  }
  void operator()(const journal::Judged& note) const {
    auto& judged = *out_.mutable_judged();
    judged.set_label(note.label);
    if (note.caster) judged.set_caster(*note.caster);
    judged.set_time_ms(in_milliseconds(note.time));
    write_ruling(note.ruling, *judged.mutable_ruling());
  }

  void operator()(const CommandRefused& /*event*/) const {}
  void operator()(const Spawned& event) const {
    write(event.entity, out_.mutable_spawned()->mutable_party());
    if (event.owner != EntityId::none) write(event.owner, out_.mutable_spawned()->mutable_owner());
  }
  void operator()(const Despawned& event) const {
    write(event.entity, out_.mutable_despawned()->mutable_party());
  }
  void operator()(const Respawned& event) const {
    write(event.entity, out_.mutable_respawned()->mutable_party());
  }

  void operator()(const CastStarted& event) const {
    auto& started = *out_.mutable_cast_started();
    write(event.cast, started.mutable_cast());
    write_position(event.aim.at, *started.mutable_at());
    started.set_yaw(in_degrees(event.aim.yaw));
    if (event.target != EntityId::none) write(event.target, started.mutable_target());
    if (event.claimed) started.set_claimed_tick(in_ticks(*event.claimed));
    started.set_used_tick(in_ticks(event.used));
    if (event.pitch != Angle{}) started.set_pitch(in_degrees(event.pitch));
  }
  void operator()(const CastRefused& event) const {
    write(event.cast, out_.mutable_cast_refused()->mutable_cast());
    out_.mutable_cast_refused()->set_reason(std::string(name_of(event.reason)));
  }
  void operator()(const CastInterrupted& event) const {
    write(event.cast, out_.mutable_cast_interrupted()->mutable_cast());
  }
  void operator()(const LimitReached& event) const {
    write(event.cast, out_.mutable_limit_reached()->mutable_cast());
    out_.mutable_limit_reached()->set_reason(std::string(name_of(event.reason)));
  }

  void operator()(const Hit& event) const {
    auto& hit = *out_.mutable_hit();
    write(event.cast, hit.mutable_cast());
    write(event.victim, hit.mutable_victim());
    hit.set_hurtbox(event.hurtbox);
    hit.set_outcome(std::string(name_of(event.outcome)));
    hit.set_damage(event.damage.count);
    hit.set_absorbed(event.absorbed.count);
    hit.set_healing(event.healing.count);
    hit.set_health(event.health.count);
    hit.set_critical(event.critical);
    if (event.status) hit.set_status(name_in(game_, *event.status));
    if (event.impact) write_position(*event.impact, *hit.mutable_impact());
  }
  void operator()(const Died& event) const {
    auto& died = *out_.mutable_died();
    write(event.entity, died.mutable_victim());
    write(event.killer, died.mutable_killer());
    died.set_skill(name_in(game_, event.skill));
    for (const EntityId assist : event.assists) write(assist, died.add_assists());
  }

  void operator()(const Contact& event) const {
    auto& contact = *out_.mutable_contact();
    write(event.own.entity, contact.mutable_party());
    contact.set_collider(event.own.index);
    write(event.other.entity, contact.mutable_other());
    contact.set_other_collider(event.other.index);
    contact.set_entered(event.entered);
    for (const ColliderId side : {event.own, event.other}) {
      if (side.entity == EntityId::none) contact.set_trigger(name_at(game_.triggers, side.index));
    }
  }
  void operator()(const StatusChanged& event) const {
    auto& changed = *out_.mutable_status_changed();
    write(event.entity, changed.mutable_party());
    changed.set_status(name_in(game_, event.status));
    changed.set_stacks(event.stacks);
  }
  void operator()(const HitJudged& event) const {
    auto& judged = *out_.mutable_hit_judged();
    write(event.cast, judged.mutable_cast());
    write(event.target, judged.mutable_target());
    if (event.refusal) judged.set_refusal(std::string(name_of(*event.refusal)));
    judged.set_miss(in_metres(event.miss));
  }

  void operator()(const PathPlanned& event) const {
    auto& planned = *out_.mutable_path_planned();
    write(event.entity, planned.mutable_party());
    planned.set_reaches(event.reaches);
    planned.set_partial(event.partial);
    for (const Position at : event.waypoints)
      write_position(at, *planned.add_waypoints()->mutable_at());
  }

  void operator()(const ScriptFailed& event) const {
    auto& failed = *out_.mutable_script_failed();
    failed.set_handler(printable(event.handler));
    failed.set_file(printable(event.file));
    failed.set_line(event.line);
    failed.set_message(printable(event.message));
    write(event.entity, failed.mutable_party());
  }
  void operator()(const ScriptReported& event) const {
    out_.mutable_reported()->set_name(event.name);
    write_values(event.values, *out_.mutable_reported()->mutable_values());
  }
  void operator()(const PropertyChanged& event) const { (*this)(journal::property_set(event)); }
  void operator()(const MatchEnded& event) const {
    out_.mutable_match_ended()->set_winner(name_in(game_, event.winner));
  }

  void operator()(const Violation& event) const {
    write_suspicion(event, *out_.mutable_violation());
    out_.mutable_violation()->set_excess(static_cast<double>(event.excess) / 1000);
  }
  void operator()(const Flagged& event) const {
    write_suspicion(event, *out_.mutable_flagged());
    out_.mutable_flagged()->set_alarm(std::string(name_of(event.alarm)));
  }

 private:
  void write(EntityId entity, v1::Party* party) const {
    party->set_entity(number(entity));
    party->set_player(std::string(results_.player_of(entity)));
  }
  void write(const CastId& id, v1::Result::Cast* cast) const {
    write(id.caster, cast->mutable_caster());
    cast->set_skill(name_in(game_, id.skill));
    cast->set_sequence(id.sequence);
  }
  void write_suspicion(const auto& event, v1::Result::Suspicion& suspicion) const {
    write(event.entity, suspicion.mutable_party());
    suspicion.set_offence(std::string(name_of(event.offence)));
    suspicion.set_score(event.score);
  }

  const journal::Results& results_;
  const Game& game_;
  v1::Result& out_;
};

}  // namespace

void write_ruling(const referee::Ruling& ruling, v1::Ruling& out) {
  const auto decide = [](const auto& decided, auto& message) {
    message.set_verdict(std::string(name_of(decided.decision)));
    if (decided.reason != referee::Reason::none)
      message.set_reason(std::string(name_of(decided.reason)));
  };
  decide(ruling, out);
  for (const referee::Target& target : ruling.targets) {
    v1::Ruling::Target& message = *out.add_targets();
    message.set_entity(target.id);
    decide(target, message);
    if (target.margin) message.set_margin(std::round(*target.margin * 10) / 10'000);
    if (!target.part.empty()) message.set_part(target.part);
    if (target.impact) write_position(*target.impact, *message.mutable_impact());
    if (target.when) message.set_time_ms(in_milliseconds(*target.when));
    if (!target.seen) continue;
    write_position(target.seen->at, *message.mutable_at());
    message.set_yaw(in_degrees(target.seen->yaw));
  }
}

NumberedResults::NumberedResults(journal::Results results, Origin origin)
    : results_(std::move(results)),
      origin_(std::move(origin)),
      time_(journal::format_time(results_.time)) {
  std::erase_if(results_.events,
                [](const Event& event) { return std::holds_alternative<CommandRefused>(event); });
}

void NumberedResults::write(std::uint64_t sequence, v1::Result& out) const {
  out.Clear();
  out.set_sequence(sequence);
  out.set_tick(number(results_.tick));
  out.set_time(time_);
  out.set_room(origin_.room);
  out.set_instance(origin_.instance);
  const ResultBuilder builder(results_, *origin_.game, out);
  if (const std::size_t place = sequence - first(); place < results_.notes.size()) {
    std::visit(builder, results_.notes[place]);
  } else {
    std::visit(builder, results_.events[place - results_.notes.size()]);
  }
  out.set_kind(v1::Result::descriptor()->FindFieldByNumber(out.detail_case())->name());
}

}  // namespace riposte
