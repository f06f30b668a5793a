#include "hosting/room_factory.hpp"

#include <random>

#include "base/assert.hpp"
#include "control/game_controller.hpp"
#include "control/referee_controller.hpp"
#include "control/request_reader.hpp"
#include "hosting/recovery_marker.hpp"
#include "journal/recovery.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

journal::WallTime wall_time() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch());
}

referee::Options referee_options(const v1::CreateRoom& request, RequestReader& reader) {
  referee::Options options;
  options.history =
      reader.duration("referee.history", request.referee().history()).value_or(options.history);
  options.move_interval =
      reader.duration("referee.move_interval", request.referee().move_interval());
  if (const auto trial = referee::Referee::create(options); !trial)
    reader.add("referee", {trial.error()});
  if (request.paused()) reader.fail("paused", "is not for a referee, which has no clock");
  return options;
}

referee::Referee new_referee(const referee::Options& options, const RoomInfo& room_info) {
  referee::Referee referee = referee::Referee::create(options).value();
  referee.set_map(room_info.game()->map);
  return referee;
}

}  // namespace

std::shared_ptr<RoomInfo> RoomFactory::open_room_info(const journal::Header& header,
                                                      const std::string& instance,
                                                      std::shared_ptr<const Game> game,
                                                      std::uint64_t last_result) const {
  return std::make_shared<RoomInfo>(
      header, instance, std::move(game),
      journal_ != nullptr ? options_.journal.folder / instance : "",
      std::make_shared<Feed>(options_.results_memory, last_result, journal_ != nullptr));
}

std::unique_ptr<RoomController> RoomFactory::record(journal::Header header,
                                                    const RoomInfo& room_info,
                                                    const MakeRecorded& make) const {
  Recording recording{nullptr, options_.journal.checkpoint_interval, wall_time(), room_info.feed,
                      header.keeps_results};
  recording.instance = room_info.origin.instance;
  if (journal_ == nullptr) return make(recording);
  header.rules_version = rules_version;
  header.release = RIPOSTE_VERSION;
  if (const auto game = room_info.game(); game && game->scripts)
    header.language = game->scripts->language;
  recording.recorder = journal_->record(
      room_info.origin.instance, std::move(header),
      [feed = room_info.feed](journal::Mark mark) { feed->note_safe(mark.sequence); });
  room_info.feed->on_impatience([weak = std::weak_ptr(recording.recorder)] {
    if (const auto recorder = weak.lock()) recorder->hurry();
  });
  try {
    return make(recording);
  } catch (...) {
    recording.recorder->finish(journal::Ending::suspended);
    throw;
  }
}

tl::expected<PreparedRoom, Problem> RoomFactory::create(const v1::CreateRoom& request,
                                                        bool by_backend,
                                                        const ServedGame& game) const {
  RequestReader reader;
  journal::Header header{
      .room = request.id(),
      .opened = wall_time(),
      .keeps_results = request.has_keep_results() ? request.keep_results() : options_.keep_results,
      .by_backend = by_backend,
      .stepped = request.stepped() || request.has_referee()};
  if (request.has_referee()) header.referee = referee_options(request, reader);
  const bool has_map = request.referee().map();
  if (has_map && !game.game->map) reader.fail("referee.map", "needs a server whose game has a map");
  if ((!request.has_referee() || has_map) && journal_ != nullptr) header.game = game.files;
  if (header.keeps_results && journal_ == nullptr)
    reader.fail("keep_results", "needs a server with a --journal");
  if (reader.problem) return tl::unexpected(*reader.problem);

  const std::uint64_t seed =
      request.has_seed() ? request.seed() : options_.seed.value_or(std::random_device()());
  auto room_info = open_room_info(
      header, journal::new_instance(header.room, header.opened),
      header.referee ? journal::game_of_referee(has_map ? game.game->map : nullptr) : game.game, 0);
  const auto make_controller = [this, header, room_info, seed, paused = request.paused(),
                                saves = request.save_characters()](Instant now) {
    return record(header, *room_info, [&](Recording recording) {
      std::unique_ptr<RoomController> controller;
      if (header.referee) {
        controller = std::make_unique<RefereeController>(
            header.room, new_referee(*header.referee, *room_info), std::move(recording), now,
            options_.limits);
      } else {
        controller = std::make_unique<GameController>(
            header.room, World::create(room_info->game(), {seed}).value(), options_.limits,
            header.stepped, std::move(recording), now);
      }
      controller->room_log().note(journal::Created{saves});
      if (paused) controller->room_log().note(journal::Paused{});
      controller->room_log().write_notes(now);
      log::info("room_opened", {{"room", header.room}, {"instance", room_info->origin.instance}});
      return controller;
    });
  };
  return PreparedRoom{room_info, make_controller, MemoryBudget::create(options_.room_memory)};
}

tl::expected<PreparedRoom, Problem> RoomFactory::take_over(journal::MovedRoom moved) const {
  if (journal_ == nullptr)
    return tl::unexpected(Problem{"invalid", "checkpoint", "needs a server with a --journal"});
  moved.header.opened = wall_time();
  const auto room_info =
      open_room_info(moved.header, journal::new_instance(moved.header.room, moved.header.opened),
                     moved.world.shared_game(), 0);
  const auto make_controller =
      [this, room_info,
       room = std::make_shared<journal::MovedRoom>(std::move(moved))](Instant now) {
        return record(room->header, *room_info, [&](Recording recording) {
          recording.recovered.emplace(journal::Mark{room->world.tick()}, std::move(room->metadata));
          log::info("room_opened",
                    {{"room", room->header.room}, {"instance", room_info->origin.instance}});
          return std::make_unique<GameController>(room->header.room, std::move(room->world),
                                                  options_.limits, room->header.stepped,
                                                  std::move(recording), now);
        });
      };
  return PreparedRoom{room_info, make_controller, MemoryBudget::create(options_.room_memory)};
}

PreparedRoom RoomFactory::archive(const journal::Header& header, const journal::fs::path& folder,
                                  std::uint64_t last_result, std::string_view state) const {
  const auto room_info = open_room_info(header, folder.filename(), nullptr, last_result);
  room_info->note_end(state);
  if (const auto line = journal::read_line(folder / journal::moved_file)) {
    const std::size_t space = std::min(line->find(' '), line->size());
    room_info->note_move(
        {line->substr(0, space), line->substr(std::min(space + 1, line->size())), header.room});
  }
  room_info->feed->end();
  return {room_info};
}

std::optional<PreparedRoom> RoomFactory::recover(const journal::fs::path& folder) const {
  const std::optional<journal::Header> header = journal::read_header(folder);
  if (!header) {
    log::error("cannot_recover", {{"folder", folder.string()}, {"error", "no header can be read"}});
    return std::nullopt;
  }
  const auto last = journal::read_number(folder / journal::closed_file);
  const auto failed = [&] {
    return archive(*header, folder, last ? *last : journal::read_last_result(folder), "failed");
  };
  if (auto reason = journal::read_line(folder / journal::failed_file)) {
    log::warning("room_set_aside",
                 {{"room", header->room}, {"folder", folder.string()}, {"reason", *reason}});
    PreparedRoom prepared = failed();
    prepared.room_info->note_failure(printable(*reason));
    return prepared;
  }
  if (last) return archive(*header, folder, *last, "closed");

  const RecoveryMarker marker(folder);
  const auto memory = MemoryBudget::create(options_.room_memory);
  PreparedRoom prepared;
  const std::optional<RoomFailure> failure =
      marker.verdict() ? RoomFailure{metrics::FailureCause::recovery, *marker.verdict()}
                       : attempt(memory.get(), [&] { prepared = take_up(*header, folder); });
  if (failure) {
    // It may have passed its budget with no allocation being refused.
    if (prepared.make_controller)
      prepared.make_controller({})->room_log().abandon(failure->reason,
                                                       std::chrono::steady_clock::now());
    journal::write_line(folder / journal::failed_file, failure->reason);
    prepared = {};
    prepared = failed();
    report(*failure, *prepared.room_info);
  }
  prepared.memory = memory;
  return prepared;
}

PreparedRoom RoomFactory::take_up(const journal::Header& header,
                                  const journal::fs::path& folder) const {
  const Instant start = std::chrono::steady_clock::now();
  journal::RecoveredRoom recovery = journal::recover(folder, header);
  if (recovery.closed) {
    journal::write_number(folder / journal::closed_file, recovery.mark.sequence);
    return archive(header, folder, recovery.mark.sequence, "closed");
  }
  if (!recovery.problem.empty()) {
    log::error("cannot_recover",
               {{"room", header.room}, {"folder", folder.string()}, {"error", recovery.problem}});
    return archive(header, folder, recovery.last_result, "damaged");
  }

  const auto room_info =
      open_room_info(header, folder.filename(), recovery.replay.game(), recovery.mark.sequence);
  const auto make = [&](Recording recording) {
    const Instant now = std::chrono::steady_clock::now();
    recording.recovered.emplace(recovery.mark, recovery.replay.room());
    std::unique_ptr<RoomController> controller;
    if (auto& world = recovery.replay.world()) {
      controller = std::make_unique<GameController>(header.room, std::move(*world), options_.limits,
                                                    header.stepped, std::move(recording), now);
    } else {
      // It cannot know what its lost batches said, or what happened while it was down.
      RIPOSTE_ASSERT(header.referee);
      controller =
          std::make_unique<RefereeController>(header.room, new_referee(*header.referee, *room_info),
                                              std::move(recording), now, options_.limits);
    }
    // The tick that killed the last server is not in the journal, and would come again now.
    controller->run_tick(now);
    return controller;
  };
  // The last header has the game of its last patch.
  const auto made = std::make_shared<std::unique_ptr<RoomController>>(record(
      recovery.replay.header() != nullptr ? *recovery.replay.header() : header, *room_info, make));
  log::info(
      "room_recovered",
      {{"room", header.room},
       {"tick", recovery.mark.tick.count},
       {"ticks_replayed", recovery.replay.ticks()},
       {"ms", std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - start).count()}});
  return {room_info, [made](Instant /*now*/) { return std::move(*made); }};
}

}  // namespace riposte
