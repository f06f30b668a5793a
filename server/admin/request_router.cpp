#include "admin/request_router.hpp"

#include <boost/asio/post.hpp>

#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::seconds patience_with_disk{10};
/// A read first waits for results that have happened, so that it shows what an earlier answer did.
constexpr std::chrono::seconds patience_with_recent{1};
constexpr std::size_t max_waits = 65'536;
constexpr std::size_t max_parsed_bytes = std::size_t{512} << 20U;

}  // namespace

void RequestRouter::take(const ControlRequestPtr& pending) {
  const v1::Request& request = pending->request;
  if (waits_.size() >= max_waits) {
    pending->fail({"limit", "", "65,536 requests are waiting already"});
  } else if (request.has_batch() && !admit(*pending)) {
    pending->fail({"limit", "", "the batches under way take 512 MiB already; send it again later"});
  } else if (request.kind_case() == v1::Request::KIND_NOT_SET) {
    pending->fail({"invalid", "", "the request is of no kind that this server knows"});
  } else if (request.has_list_rooms()) {
    v1::RoomList& list = *pending->response.mutable_rooms();
    for (const auto& room : directory_.list(request.list_rooms().closed()))
      room->describe(*list.add_rooms());
    pending->finish();
  } else if (request.has_reload_game()) {
    reload_game(pending);
  } else if (!request.create_room().checkpoint().empty()) {
    take_over_room(pending);
  } else if (request.has_create_room()) {
    delegate(pending, nullptr, [&] { return directory_.create(pending); });
  } else if (const RoomInfoPtr room = directory_.find(request.room())) {
    take_for_room(pending, room);
  } else {
    pending->fail({"not_found", "room", "there is no room " + in_quotes(request.room())});
  }
}

bool RequestRouter::admit(ControlRequest& pending) {
  const std::size_t size = pending.size();
  if (bytes_under_way_ > 0 && bytes_under_way_ + size > max_parsed_bytes) return false;
  bytes_under_way_ += size;
  pending.return_to([this, size](const ControlRequestPtr& done) {
    bytes_under_way_ -= size;
    done->finish();
  });
  return true;
}

void RequestRouter::take_for_room(const ControlRequestPtr& pending, const RoomInfoPtr& room) {
  const v1::Request& request = pending->request;
  if (request.has_read_results()) {
    begin_reading(pending, room, request.read_results(), *pending->response.mutable_results());
  } else if (request.has_acknowledge()) {
    room->describe(*pending->response.mutable_room());
    if (const auto problem = directory_.acknowledge(*room, request.acknowledge().sequence()))
      problem->write(*pending->response.mutable_error());
    pending->finish();
  } else if (request.has_hold() || request.has_release_hold()) {
    run_blocking(pending, [this, pending, room]() -> Work {
      if (const auto problem = directory_.hold(*room, pending->request.has_hold())) {
        problem->write(*pending->response.mutable_error());
      } else {
        room->describe(*pending->response.mutable_room());
      }
      return [pending] { pending->finish(); };
    });
  } else if (request.batch().results_after() > room->feed->added()) {
    pending->fail({"invalid", "results_after", "is past the room's last result"});
  } else {
    delegate(pending, room, [&] { return directory_.forward(*room, pending); });
  }
}

void RequestRouter::delegate(const ControlRequestPtr& pending, const RoomInfoPtr& room,
                             const std::function<std::optional<Problem>()>& hand_over) {
  pending->return_to([this, known = room](const ControlRequestPtr& done) {
    asio::post(strand_, [this, done, known] {
      take_back(done, known ? known : directory_.find(done->request.room()));
    });
  });
  const std::optional<Problem> problem = hand_over();
  if (!problem) return;
  // A room that has closed can still be inspected, and closing it again does no harm.
  if (problem->code == room_is_closed().code &&
      (pending->request.has_inspect_room() || pending->request.has_close_room())) {
    pending->response.mutable_room();
    pending->safe_after = room->feed->added();
    pending->finish();
  } else {
    pending->fail(*problem);
  }
}

void RequestRouter::take_back(const ControlRequestPtr& pending, const RoomInfoPtr& room) {
  if (pending->response.has_error() || !room) {
    pending->finish();
    return;
  }
  pending->add_hints();
  await(room, pending->safe_after, SteadyClock::now() + patience_with_disk, [this, pending, room] {
    if (room->feed->extent().readable < pending->safe_after) {
      pending->fail(
          {"unavailable", "",
           "it has taken effect, but the journal's disk has not yet taken it; send it again"});
    } else if (pending->request.batch().has_results_after()) {
      v1::ReadResults request;
      request.set_after(pending->request.batch().results_after());
      begin_reading(pending, room, request, *pending->response.mutable_batch()->mutable_results());
    } else {
      if (pending->response.has_room()) room->describe(*pending->response.mutable_room());
      pending->finish();
    }
  });
}

void RequestRouter::begin_reading(const ControlRequestPtr& pending, const RoomInfoPtr& room,
                                  const v1::ReadResults& request, v1::ResultPage& page) {
  auto reader = PageReader::open(request, room, page, result_cache_);
  if (!reader) {
    pending->fail(reader.error());
    return;
  }
  const Instant now = SteadyClock::now();
  const Instant deadline = now + reader->patience();
  const auto reading =
      std::make_shared<PageRead>(PageRead{pending, room, std::move(*reader), deadline});
  await(room, pending->request.has_batch() ? 0 : room->feed->added(), now + patience_with_recent,
        [this, reading] { read_on(reading); });
}

void RequestRouter::read_on(const std::shared_ptr<PageRead>& reading) {
  PageReader& reader = reading->reader;
  const auto again = [this, reading] { read_on(reading); };
  const auto step = reader.read_memory();
  if (!step) {
    end_reading(*reading, step.error());
  } else if (*step == PageReader::Progress::needs_disk) {
    run_blocking(reading->pending, [reading, again]() -> Work {
      if (const auto problem = reading->reader.read_disk())
        return [reading, problem] { end_reading(*reading, problem); };
      return again;
    });
  } else if (!reader.done()) {
    asio::post(strand_, again);
  } else if (reader.empty() && !reader.ended() && !stopping_ &&
             SteadyClock::now() < reading->deadline) {
    await(reading->room, reader.cursor() + 1, reading->deadline, again);
  } else {
    end_reading(*reading, std::nullopt);
  }
}

void RequestRouter::end_reading(const PageRead& reading, const std::optional<Problem>& problem) {
  v1::Response& response = reading.pending->response;
  if (problem && response.has_batch()) {
    problem->write(*response.mutable_batch()->mutable_results_error());
  } else if (problem && reading.reader.empty()) {
    // Otherwise what was read comes first, and the next read meets the problem.
    problem->write(*response.mutable_error());
  }
  reading.pending->finish();
}

void RequestRouter::take_over_room(const ControlRequestPtr& pending) {
  run_blocking(pending, [this, pending]() -> Work {
    const v1::CreateRoom& request = pending->request.create_room();
    const auto moved = std::make_shared<tl::expected<journal::MovedRoom, std::string>>(
        journal::decode_moved_room(request.checkpoint()));
    std::vector<const google::protobuf::FieldDescriptor*> given;
    v1::CreateRoom::GetReflection()->ListFields(request, &given);

    std::optional<Problem> problem;
    if (!*moved) {
      problem = {"invalid", "checkpoint", printable(moved->error())};
    } else if (given.size() > (request.id() == (*moved)->header.room ? 2U : 1U)) {
      problem = {"invalid", "checkpoint", "has the room's id and settings, so give no others"};
    }
    if (problem) return [pending, problem] { pending->fail(*problem); };
    return [this, pending, moved] {
      delegate(pending, nullptr, [&] { return directory_.create(pending, std::move(**moved)); });
    };
  });
}

void RequestRouter::reload_game(const ControlRequestPtr& pending) {
  run_blocking(pending, [this, pending]() -> Work {
    auto served = load_served_game(options_.game_file);
    if (served) {
      log::info("game_reloaded", {{"game", served->game->name}});
      pending->response.mutable_game()->set_name(served->game->name);
      directory_.set_game(std::move(*served));
    } else {
      std::string mistakes = "the game stays as it was:";
      for (const Mistake& mistake : served.error()) mistakes += "\n" + describe(mistake);
      log::warning("game_not_reloaded", {{"error", describe(served.error().front())}});
      Problem{"invalid", "", mistakes}.write(*pending->response.mutable_error());
      pending->response.mutable_error()->set_field(served.error().front().field);
    }
    return [pending] { pending->finish(); };
  });
}

void RequestRouter::await(const RoomInfoPtr& room, std::uint64_t sequence, Instant deadline,
                          Work then) {
  if (stopping_ || room->feed->extent().readable >= sequence) {
    then();
    return;
  }
  const auto timer = *waits_.insert(std::make_shared<asio::steady_timer>(strand_, deadline)).first;
  const Feed::Watch watch =
      room->feed->watch(sequence, [strand = strand_, weak = std::weak_ptr(timer)] {
        asio::post(strand, [weak] {
          if (const auto waiting = weak.lock()) waiting->cancel();
        });
      });
  timer->async_wait(
      [this, timer, room, watch, then = std::move(then)](const ErrorCode& /*cancelled*/) {
        waits_.erase(timer);
        room->feed->unwatch(watch);
        then();
      });
}

void RequestRouter::await_recent(const RoomInfoPtr& room, Work then) {
  await(room, room->feed->added(), SteadyClock::now() + patience_with_disk, std::move(then));
}

void RequestRouter::run_blocking(const ControlRequestPtr& pending, std::function<Work()> slow) {
  asio::post(disk_, [strand = strand_, pending, slow = std::move(slow)] {
    try {
      asio::post(strand, slow());
    } catch (const std::exception& error) {
      asio::post(strand, [pending, why = printable(error.what())] {
        pending->fail({"unavailable", "", why});
      });
    }
  });
}

void RequestRouter::stop() {
  stopping_ = true;
  for (const auto& timer : waits_) timer->cancel();
}

}  // namespace riposte
