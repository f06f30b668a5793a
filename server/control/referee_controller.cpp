#include "control/referee_controller.hpp"

#include "control/receipts.hpp"
#include "control/request_reader.hpp"
#include "ops/metrics.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_label_bytes = 256;
constexpr std::size_t bodies_tried_per_target = 8;

referee::BodyPart part_of(const v1::Item::Place::Part& item, const std::string& path,
                          RequestReader& reader) {
  const Position at = reader.position(path + ".at", item.at()).value_or(Position{});
  const Body body{reader.body(item.body(), path + ".body", at), at,
                  reader.yaw(path + ".yaw", item.yaw())};
  if (std::holds_alternative<CapsuleBody>(body.shape) && body.yaw != Angle{})
    reader.fail(path + ".yaw", R"(does not go with a capsule, whose "to" gives its direction)");
  return {item.name(), body};
}

referee::Place place_of(referee::Id id, const v1::Item::Place& item, RequestReader& reader) {
  referee::Place place{
      .id = id, .at = reader.position("at", item.at()), .teleport = item.teleport()};
  if (item.has_yaw()) place.yaw = reader.yaw("yaw", item.yaw());
  if (item.has_body()) place.shape = reader.body(item.body());
  if (item.has_team()) place.team = item.team();
  if (item.has_time_ms()) place.time = reader.time("time_ms", item.time_ms());
  for (const v1::Item::Place::Part& part : item.parts()) {
    // The referee refuses one too many, and so the rest need not be read.
    if (place.parts.size() > referee::max_parts) break;
    place.parts.push_back(part_of(part, fmt::format("parts.{}", place.parts.size()), reader));
  }
  return place;
}

referee::Checks checks_of(const v1::Item::Judge::Checks& item, RequestReader& reader) {
  referee::Checks checks{.max_rewind = reader.duration("checks.max_rewind", item.max_rewind()),
                         .enemies_only = item.enemies_only(),
                         .walls = item.walls(),
                         .no_teleport = item.no_teleport()};
  if (item.has_range()) checks.range = reader.length("checks.range", item.range());
  if (const auto cooldown = reader.duration("checks.cooldown", item.cooldown()))
    checks.cooldown = {item.cooldown_key(), *cooldown};
  return checks;
}

referee::AreaSweep sweep_of(const v1::Item::Judge::Sweep& item, RequestReader& reader) {
  return {reader.position("sweep.to", item.to()),
          degrees(reader.number("sweep.turn", item.turn(), 1e6)),
          degrees(reader.number("sweep.tilt", item.tilt(), 1e6)),
          reader.duration("sweep.duration", item.duration()).value_or(Duration{})};
}

referee::Question question_of(std::optional<referee::Id> caster, const v1::Item::Judge& item,
                              RequestReader& reader) {
  if (item.label().size() > max_label_bytes) reader.fail("label", "must be at most 256 bytes long");
  return {reader.area(item.area()),
          if_given(item.has_time_ms(), reader.time("time_ms", item.time_ms())),
          {item.targets().begin(), item.targets().end()},
          reader.length("tolerance", item.tolerance()),
          caster,
          if_given(item.has_caster_time_ms(), reader.time("caster_time_ms", item.caster_time_ms())),
          item.from_caster(),
          checks_of(item.checks(), reader),
          if_given(item.has_sweep(), sweep_of(item.sweep(), reader))};
}

referee::Call call_of(const v1::Item& item, RequestReader& reader) {
  switch (item.action_case()) {
    case v1::Item::kPlace: return place_of(item.entity(), item.place(), reader);
    case v1::Item::kJudge:
      return question_of(if_given(item.has_entity(), item.entity()), item.judge(), reader);
    case v1::Item::kDespawn: return referee::Remove{item.entity()};
    case v1::Item::kSetWall: return SetWall{reader.wall(item.set_wall())};
    case v1::Item::kRemoveWall: return SetWall{{.name = item.remove_wall().name()}};
    default:
      reader.fail(
          "",
          "is for a game's room; a referee takes place, judge, despawn, set_wall and remove_wall");
  }
  return {};
}

/// By the names that the request has for the referee's fields.
Problem problem_in(const v1::Item& item, const Flaw& flaw) {
  if (flaw.field == "id" || flaw.field == "caster")
    return {item.has_despawn() ? "unknown_entity" : "invalid", "entity", flaw.problem};
  return Problem{"invalid", flaw.field == "time" ? "time_ms" : flaw.field, flaw.problem}.within(
      action_of(item));
}

}  // namespace

RefereeController::RefereeController(std::string name, referee::Referee referee,
                                     Recording recording, Instant now, const Limits& limits)
    : referee_(std::move(referee)),
      room_log_(
          std::move(name), Game{}, std::move(recording),
          [this] { return [saved = referee_] { return saved.encode(); }; }, now),
      max_targets_(limits.max_batch_targets) {}

void RefereeController::take(const ControlRequestPtr& pending, Instant now) {
  if (pending->request.has_batch()) {
    take_batch(*pending, now);
  } else if (pending->request.has_inspect_room()) {
    pending->response.mutable_room();
    pending->finish();
  } else {
    const v1::Request& request = pending->request;
    std::string why = "is a referee's, which has no clock to pause";
    if (request.has_query()) why = "is a referee's; ask it with a `judge` item";
    if (request.has_reload_room()) why = "is a referee's, which has no game";
    if (request.has_export_room()) why = "is a referee's, which cannot move; open another";
    pending->fail({"invalid", "room", why});
  }
}

void RefereeController::take_batch(ControlRequest& pending, Instant now) {
  const v1::Batch& batch = pending.request.batch();
  // A restart has emptied it, and a backend that sends only changes must not miss that.
  if (const std::uint32_t epoch = room_log_.metadata().epoch; batch.epoch() != epoch) {
    pending.fail({"restarted", "epoch",
                  fmt::format("must be {}. After a restart, give the walls and bodies again, and "
                              "the new epoch with every batch",
                              epoch)});
    return;
  }
  if (settle_at_once(pending, room_log_)) return;
  if (const auto problem = begin(batch)) {
    pending.fail(*problem);
    return;
  }

  v1::BatchAnswer& answers = *pending.response.mutable_batch();
  answers.set_tick(wire::number(room_log_.tick()) + 1);
  answers.mutable_items()->Reserve(batch.items_size());
  for (const v1::Item& item : batch.items()) {
    v1::ItemAnswer& answer = *answers.add_items();
    const auto problem = carry_out(item, answer);
    answer.set_ok(true);
    if (problem) pending.refuse_item(problem->within(item_path(answers.items_size() - 1)), answer);
  }
  note_receipt(pending, room_log_);
  room_log_.write_calls(calls_, now);
  if (batch.has_results_after()) pending.safe_after = room_log_.safe_after();
  pending.finish();
}

std::optional<Problem> RefereeController::begin(const v1::Batch& batch) {
  if (room_log_.stalled()) return room_is_stalled();
  calls_.clear();
  targets_ = 0;
  tried_before_ = referee_.bodies_tried();
  if (!batch.has_time_ms()) return std::nullopt;
  RequestReader reader;
  const referee::Advance advance{reader.time("time_ms", batch.time_ms())};
  if (reader.problem) return reader.problem;
  if (const auto taken = referee_.take(advance); !taken)
    return Problem{"invalid", "time_ms", taken.error().problem};
  calls_.emplace_back(advance);
  return std::nullopt;
}

std::optional<std::string> RefereeController::spent_budget() const {
  if (targets_ >= max_targets_)
    return fmt::format("this batch's rulings already list {} targets", targets_);
  const std::size_t tried = referee_.bodies_tried() - tried_before_;
  if (tried / bodies_tried_per_target < max_targets_) return std::nullopt;
  return fmt::format("this batch's questions have already tried {} bodies", tried);
}

std::optional<Problem> RefereeController::carry_out(const v1::Item& item, v1::ItemAnswer& answer) {
  if (item.action_case() == v1::Item::ACTION_NOT_SET)
    return Problem{"invalid", "", "has no action"};
  if (item.has_player())
    return Problem{"invalid", "player", "is for a game's room; give an entity"};
  if (!item.has_entity() && (item.has_place() || item.has_despawn()))
    return Problem{"invalid", "entity", "is missing"};
  if (const auto spent = item.has_judge() ? spent_budget() : std::nullopt)
    return Problem{
        "limit", "judge",
        fmt::format("was not asked, as {} (--max-batch-targets); ask it in another batch", *spent)};
  RequestReader reader;
  referee::Call call = call_of(item, reader);
  if (reader.problem) return reader.problem->within(action_of(item));

  auto taken = referee_.take(calls_.emplace_back(std::move(call)));
  if (!taken) return problem_in(item, taken.error());
  if (std::optional<referee::Ruling>& ruling = *taken) {
    targets_ += ruling->targets.size();
    write_ruling(*ruling, *answer.mutable_ruling());
    metrics::count_ruling(ruling->decision);
    const auto& question = std::get<referee::Question>(calls_.back());
    room_log_.note(journal::Judged{item.judge().label(), question.caster,
                                   question.time.value_or(referee_.now()), std::move(*ruling)});
  }
  return std::nullopt;
}

void RefereeController::end(const RoomEnd& closure, Instant now) {
  if (closure.ending == journal::Ending::closed) room_log_.note(journal::Closed{closure.reason});
  room_log_.finish(closure.ending, now);
}

RoomStats RefereeController::stats() {
  return {room_log_.stalled() ? "stalled" : "running",
          room_log_.tick(),
          0,
          referee_.size(),
          room_log_.metadata().epoch,
          referee_.now()};
}

}  // namespace riposte
