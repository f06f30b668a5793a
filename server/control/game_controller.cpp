#include "control/game_controller.hpp"

#include <set>

#include "control/game_items.hpp"
#include "control/inspect.hpp"
#include "control/parcel_items.hpp"
#include "control/receipts.hpp"
#include "control/request_reader.hpp"
#include "journal/moved_room.hpp"
#include "session/disconnection.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

constexpr std::size_t large_answer_bytes = std::size_t{16} << 10U;
constexpr std::size_t max_unsent_bytes = std::size_t{96} << 20U;
/// As text, it must fit in a request.
constexpr std::size_t max_exported_room_bytes = std::size_t{11} << 20U;

/// A backend's casts are numbered well clear of any client's, and afresh in each epoch.
std::uint64_t before_first_cast(std::uint32_t epoch) {
  return (std::uint64_t{1} << 48U) + (std::uint64_t{epoch} << 32U);
}

}  // namespace

GameController::GameController(std::string name, World world, const Limits& limits, bool stepped,
                               Recording recording, Instant now)
    : room_(std::move(name), std::move(world), limits, now, std::move(recording)),
      stepped_(stepped),
      last_cast_(before_first_cast(room_.room_log().metadata().epoch)) {}

void GameController::take(const ControlRequestPtr& pending, Instant now) {
  if (pending->request.has_batch()) {
    take_batch(pending, now);
  } else if (waiting_.empty()) {
    answer(pending, now);
  } else {
    behind_.push_back(pending);
  }
}

void GameController::answer_behind(Instant now) {
  for (const ControlRequestPtr& pending : std::exchange(behind_, {})) answer(pending, now);
}

bool GameController::is_backed_up() {
  std::erase_if(large_answers_, [](const auto& answer) { return answer.first.expired(); });
  std::size_t bytes = 0;
  for (const auto& [request, size] : large_answers_) bytes += size;
  return bytes >= max_unsent_bytes;
}

void GameController::answer(const ControlRequestPtr& pending, Instant now) {
  const v1::Request& request = pending->request;
  std::optional<Problem> problem;
  if ((request.has_query() || request.has_inspect_room()) && is_backed_up()) {
    problem = {"limit", "room", "has 96 MiB of answers on their way already; ask again later"};
  } else if (request.has_query()) {
    problem = query(request.query(), room_, *pending->response.mutable_query());
  } else if (request.has_inspect_room()) {
    problem = inspect(request.inspect_room(), room_,
                      *pending->response.mutable_room()->mutable_contents());
  } else if (request.has_reload_room()) {
    problem = reload(*pending, now);
  } else if (request.has_export_room()) {
    problem = export_room(*pending, now);
  } else {
    room_.pause(request.has_pause(), now);
    pending->response.mutable_room();
    pending->safe_after = room_log().safe_after();
  }
  if (problem) problem->write(*pending->response.mutable_error());
  if (const std::size_t size = pending->response.ByteSizeLong(); size >= large_answer_bytes)
    large_answers_.emplace_back(pending, size);
  pending->finish();
}

std::optional<Problem> GameController::reload(ControlRequest& pending, Instant now) {
  const ServedGame& served = pending.game;
  const journal::Header* header = room_log().header();
  v1::ReloadAnswer& answer = *pending.response.mutable_game();
  answer.set_name(served.game->name);
  pending.safe_after = room_log().safe_after();
  if (served.game == room_.world().shared_game() ||
      (header != nullptr && header->game == served.files)) {
    answer.add_notes("the room already has the game that the server last read from its files");
    return std::nullopt;
  }
  if (room_.frozen()) return room_is_frozen();
  if (room_log().stalled() || room_log().in_gap())
    return Problem{"unavailable", "room", "waits for the journal's disk"};
  if (!room_.messages().empty() && served.game->teams != room_.world().game().teams)
    return Problem{"unavailable", "room", "is still sending messages to its teams"};

  const auto notes = room_.patch(served, now);
  if (!notes) {
    std::string text = "the room keeps its game:";
    for (const auto& [field, problem] : notes.error())
      text += fmt::format("\n{} {}", printable(field), printable(problem));
    Problem{"conflict", "", text}.write(*pending.response.mutable_error());
    pending.response.mutable_error()->set_field(printable(notes.error().front().field));
    return std::nullopt;
  }
  names_ = {};
  for (const std::string& note : *notes) answer.add_notes(printable(note));
  pending.safe_after = room_log().safe_after();
  return std::nullopt;
}

std::optional<Problem> GameController::export_room(ControlRequest& pending, Instant now) {
  if (room_log().header() == nullptr)
    return Problem{"invalid", "", "an export needs a server with a --journal"};
  if (room_log().stalled()) return Problem{"unavailable", "room", "waits for the journal's disk"};
  if (!room_.frozen() && room_.needs_tick()) room_.tick(now);
  room_log().write_notes(now);
  journal::RoomMetadata metadata = room_log().metadata();
  metadata.paused = metadata.frozen = true;
  std::string bytes = journal::encode_moved_room(*room_log().header(), room_.world(), metadata);
  if (bytes.size() > max_exported_room_bytes)
    return Problem{"too_large", "room",
                   "takes over 11 MiB with its game; hand its characters off instead"};
  room_.freeze(now);
  pending.response.mutable_exported_room()->set_checkpoint(std::move(bytes));
  pending.safe_after = room_log().safe_after();
  return std::nullopt;
}

void GameController::take_batch(const ControlRequestPtr& pending, Instant now) {
  if (pending->request.batch().has_time_ms()) {
    pending->fail({"invalid", "time_ms", "is for a referee's room"});
    return;
  }
  if (settle_at_once(*pending, room_log())) return;
  if (room_log().stalled() || room_.frozen()) {
    pending->fail(room_.frozen() ? room_is_frozen() : room_is_stalled());
    return;
  }
  waiting_.push_back(pending);
  if (stepped_) apply_waiting(last_step_ = now);
}

void GameController::run_tick(Instant now) {
  if (room_log().stalled() || room_.frozen()) {
    fail_waiting(room_.frozen() ? room_is_frozen() : room_is_stalled());
    room_.idle(now);
  } else if (!stepped_) {
    apply_waiting(now);
  } else if ((now - last_step_) * tick_rate() > std::chrono::milliseconds(1500)) {
    room_.idle(now);
  }
  answer_behind(now);
}

void GameController::apply_waiting(Instant now) {
  std::vector<ControlRequestPtr> batches;
  std::vector<ControlRequestPtr> repeats;
  std::set<std::string_view> keys;
  for (ControlRequestPtr& pending : std::exchange(waiting_, {})) {
    const std::string& key = pending->request.batch().key();
    (key.empty() || keys.insert(key).second ? batches : repeats).push_back(std::move(pending));
  }
  ordered_.clear();
  for (const ControlRequestPtr& pending : batches) order(*pending);

  const Room::Hook hook = [&](const Events& events) {
    read_answers(events);
    for (const ControlRequestPtr& pending : batches) {
      pending->response.mutable_batch()->set_tick(wire::number(room_.world().tick()));
      for (v1::ItemAnswer& item : *pending->response.mutable_batch()->mutable_items())
        add_imported_entity(room_, item);
      note_receipt(*pending, room_log());
    }
  };
  if (!room_.paused() || room_.needs_tick()) {
    room_.tick(now, hook);
  } else {
    room_.idle(now, hook);
  }

  for (const ControlRequestPtr& pending : batches) {
    const v1::Batch& batch = pending->request.batch();
    if (!batch.key().empty() || batch.has_results_after() ||
        std::ranges::any_of(batch.items(), is_about_parcel))
      pending->safe_after = room_log().safe_after();
    pending->finish();
  }
  for (const ControlRequestPtr& pending : repeats) {
    if (!settle_at_once(*pending, room_log())) waiting_.push_back(pending);
  }
}

void GameController::order(ControlRequest& pending) {
  v1::BatchAnswer& answers = *pending.response.mutable_batch();
  pending.game.game = room_.world().shared_game();
  for (const v1::Item& item : pending.request.batch().items()) {
    const int index = answers.items_size();
    v1::ItemAnswer& answer = *answers.add_items();
    auto taken = carry_out(item, room_, names_, answer);
    answer.set_ok(true);
    if (!taken) pending.refuse_item(taken.error().within(item_path(index)), answer);
    std::optional<Command> command = std::move(taken).value_or(std::nullopt);
    if (!command) continue;
    EntityId caster = EntityId::none;
    if (auto* cast = std::get_if<Cast>(&*command)) {
      answer.set_cast(cast->sequence = ++last_cast_);
      caster = cast->entity;
    }
    ordered_.push_back({room_.order(std::move(*command)), last_cast_, caster, &pending, index});
  }
}

void GameController::QueuedItem::refuse(Refusal reason) const {
  pending->refuse_item(
      problem_of(reason, pending->request.batch().items(item)).within(item_path(item)), answer());
}

void GameController::read_answers(const Events& events) {
  const auto find = [&](auto number, auto member) -> const QueuedItem* {
    const auto found = std::ranges::lower_bound(ordered_, number, {}, member);
    return found != ordered_.end() && (*found).*member == number ? &*found : nullptr;
  };
  for (const Event& event : events) {
    if (const auto* spawned = std::get_if<Spawned>(&event)) {
      if (const QueuedItem* item = find(spawned->command, &QueuedItem::command))
        item->answer().set_entity(wire::number(spawned->entity));
    } else if (const auto* refused = std::get_if<CommandRefused>(&event)) {
      if (const QueuedItem* item = find(refused->command, &QueuedItem::command))
        item->refuse(refused->reason);
    } else if (const auto* cast = std::get_if<CastRefused>(&event)) {
      // A client can give its own cast any number, so the caster must fit too.
      const QueuedItem* item = find(cast->cast.sequence, &QueuedItem::cast);
      if (item != nullptr && item->caster == cast->cast.caster) item->refuse(cast->reason);
    }
  }
}

void GameController::fail_waiting(const Problem& problem) {
  for (const ControlRequestPtr& pending : std::exchange(waiting_, {})) pending->fail(problem);
}

void GameController::end(const RoomEnd& closure, Instant now) {
  const auto& [ending, reason, stopping, moved_to] = closure;
  if (!stopping && !waiting_.empty() && !room_log().stalled() && !room_.frozen())
    apply_waiting(now);
  fail_waiting(stopping ? server_is_stopping() : room_is_closed());
  answer_behind(now);
  if (ending == journal::Ending::suspended) {
    room_.suspend(now);
  } else if (room_.frozen()) {
    room_.close_frozen(moved_to, reason, now);
  } else {
    room_.close(
        stopping ? shutting_down() : Disconnection{v1::Farewell::REASON_ROOM_CLOSED, reason},
        reason, now);
  }
}

RoomStats GameController::stats() {
  RoomStats stats{room_.paused() ? "paused" : "running", room_.world().tick(),
                  room_.session_table().sessions(), room_.tick_snapshot().entities().slots().size(),
                  room_log().metadata().epoch};
  stats.grid_cell = room_.world().grid_cell();
  stats.thinned = room_.thinned();
  if (room_.frozen()) stats.state = "frozen";
  if (room_log().stalled()) stats.state = "stalled";
  return stats;
}

}  // namespace riposte
