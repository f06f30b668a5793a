#include "control/game_desk.hpp"

#include <set>

#include "control/game_items.hpp"
#include "control/inspect.hpp"
#include "control/receipts.hpp"
#include "control/specs.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

/// A backend's casts are numbered well clear of any client's, and afresh in each epoch.
std::uint64_t before_first_cast(std::uint32_t epoch) {
  return (std::uint64_t{1} << 48U) + (std::uint64_t{epoch} << 32U);
}

}  // namespace

GameDesk::GameDesk(std::string name, World world, const Limits& limits, bool stepped,
                   Recording recording, Instant now)
    : room_(std::move(name), std::move(world), limits, now, std::move(recording)),
      stepped_(stepped),
      last_cast_(before_first_cast(room_.chronicle().remembered().epoch)) {}

void GameDesk::take(const ErrandPtr& errand, Instant now) {
  if (errand->request.has_batch()) {
    take_batch(errand, now);
  } else if (waiting_.empty()) {
    answer(errand, now);
  } else {
    behind_.push_back(errand);
  }
}

void GameDesk::answer_behind(Instant now) {
  for (const ErrandPtr& errand : std::exchange(behind_, {})) answer(errand, now);
}

void GameDesk::answer(const ErrandPtr& errand, Instant now) {
  const v1::Request& request = errand->request;
  std::optional<Problem> problem;
  if (request.has_query()) {
    problem = query(request.query(), room_, *errand->response.mutable_query());
  } else if (request.has_inspect_room()) {
    problem = inspect(request.inspect_room(), room_,
                      *errand->response.mutable_room()->mutable_contents());
  } else {
    room_.pause(request.has_pause(), now);
    errand->response.mutable_room();
    errand->safe_after = chronicle().covering();
  }
  if (problem) problem->write(*errand->response.mutable_error());
  errand->finish();
}

void GameDesk::take_batch(const ErrandPtr& errand, Instant now) {
  if (errand->request.batch().has_time_ms()) {
    errand->fail({"invalid", "time_ms", "is for a referee's room"});
    return;
  }
  if (settle_at_once(*errand, chronicle())) return;
  if (chronicle().stalled()) {
    errand->fail(room_is_stalled());
    return;
  }
  waiting_.push_back(errand);
  if (stepped_) apply_waiting(last_step_ = now);
}

void GameDesk::beat(Instant now) {
  if (chronicle().stalled()) {
    fail_waiting(room_is_stalled());
    room_.idle(now);
  } else if (!stepped_) {
    apply_waiting(now);
  } else if ((now - last_step_) * beats_a_second() > std::chrono::milliseconds(1500)) {
    room_.idle(now);
  }
  answer_behind(now);
}

void GameDesk::apply_waiting(Instant now) {
  std::vector<ErrandPtr> batches;
  std::vector<ErrandPtr> repeats;
  std::set<std::string_view> keys;
  for (ErrandPtr& errand : std::exchange(waiting_, {})) {
    const std::string& key = errand->request.batch().key();
    (key.empty() || keys.insert(key).second ? batches : repeats).push_back(std::move(errand));
  }
  ordered_.clear();
  for (const ErrandPtr& errand : batches) order(*errand);

  const Room::Hook hook = [&](const Events& events) {
    read_answers(events);
    for (const ErrandPtr& errand : batches) {
      errand->response.mutable_batch()->set_tick(wire::number(room_.world().tick()));
      note_receipt(*errand, chronicle());
    }
  };
  if (!room_.paused() || room_.needs_tick()) {
    room_.tick(now, hook);
  } else {
    room_.idle(now, hook);
  }

  for (const ErrandPtr& errand : batches) {
    const v1::Batch& batch = errand->request.batch();
    if (!batch.key().empty() || batch.has_results_after())
      errand->safe_after = chronicle().covering();
    errand->finish();
  }
  for (const ErrandPtr& errand : repeats) {
    if (!settle_at_once(*errand, chronicle())) waiting_.push_back(errand);
  }
}

void GameDesk::order(Errand& errand) {
  v1::BatchAnswer& answers = *errand.response.mutable_batch();
  for (const v1::Item& item : errand.request.batch().items()) {
    const int index = answers.items_size();
    v1::ItemAnswer& answer = *answers.add_items();
    auto deed = carry_out(item, room_);
    answer.set_ok(deed.has_value());
    if (!deed) deed.error().within(item_path(index)).write(*answer.mutable_error());
    std::optional<Command> command = std::move(deed).value_or(std::nullopt);
    if (!command) continue;
    EntityId caster = EntityId::none;
    if (auto* cast = std::get_if<Cast>(&*command)) {
      answer.set_cast(cast->sequence = ++last_cast_);
      caster = cast->entity;
    }
    ordered_.push_back({room_.order(std::move(*command)), last_cast_, caster, &errand, index});
  }
}

void GameDesk::Ordered::refuse(Refusal reason) const {
  answer().set_ok(false);
  problem_of(reason, errand->request.batch().items(item))
      .within(item_path(item))
      .write(*answer().mutable_error());
}

void GameDesk::read_answers(const Events& events) {
  const auto find = [&](auto number, auto member) -> const Ordered* {
    const auto found = std::ranges::lower_bound(ordered_, number, {}, member);
    return found != ordered_.end() && (*found).*member == number ? &*found : nullptr;
  };
  for (const Event& event : events) {
    if (const auto* spawned = std::get_if<Spawned>(&event)) {
      if (const Ordered* item = find(spawned->command, &Ordered::command))
        item->answer().set_entity(wire::number(spawned->entity));
    } else if (const auto* refused = std::get_if<CommandRefused>(&event)) {
      if (const Ordered* item = find(refused->command, &Ordered::command))
        item->refuse(refused->reason);
    } else if (const auto* cast = std::get_if<CastRefused>(&event)) {
      // A client can give its own cast any number, so the caster must fit too.
      const Ordered* item = find(cast->cast.sequence, &Ordered::cast);
      if (item != nullptr && item->caster == cast->cast.caster) item->refuse(cast->reason);
    }
  }
}

void GameDesk::fail_waiting(const Problem& problem) {
  for (const ErrandPtr& errand : std::exchange(waiting_, {})) errand->fail(problem);
}

void GameDesk::end(const Closure& closure, Instant now) {
  const auto& [ending, reason, stopping] = closure;
  if (!stopping && !waiting_.empty() && !chronicle().stalled()) apply_waiting(now);
  fail_waiting(stopping ? server_is_stopping() : room_is_closed());
  answer_behind(now);
  if (ending == journal::Ending::suspended) {
    room_.suspend(now);
  } else {
    room_.close(stopping ? shutting_down() : Dismissal{v1::Farewell::REASON_ROOM_CLOSED, reason},
                reason, now);
  }
}

Vitals GameDesk::vitals() {
  Vitals vitals{room_.paused() ? "paused" : "running", room_.world().tick(),
                room_.seating().sessions(), room_.frame().entities().size(),
                chronicle().remembered().epoch};
  vitals.grid_cell = room_.world().grid_cell();
  vitals.thinned = room_.thinned();
  if (chronicle().stalled()) vitals.state = "stalled";
  return vitals;
}

}  // namespace riposte
