#include "app/game_watcher.hpp"

#include "ops/log.hpp"

namespace riposte {
namespace {

constexpr std::chrono::milliseconds time_between_looks{100};

}  // namespace

void GameWatcher::start() {
  loaded_ = seen_ = read_times();
  look_later();
}

void GameWatcher::stop() {
  stopped_ = true;
  timer_.cancel();
}

GameWatcher::Times GameWatcher::read_times() const {
  Times times;
  for (const std::string& path : router_.directory().game_paths()) {
    std::error_code missing;
    times[path] = std::filesystem::last_write_time(path, missing);
  }
  return times;
}

void GameWatcher::look_later() {
  timer_.expires_after(time_between_looks);
  timer_.async_wait([this](const ErrorCode& /*cancelled*/) {
    if (stopped_) return;
    // An editor can take several writes to save, so the files must first have been left alone.
    const Times before = std::exchange(seen_, read_times());
    if (before == seen_ && loaded_ != seen_) {
      loaded_ = seen_;
      reload();
    }
    look_later();
  });
}

void GameWatcher::reload() {
  const auto pending = std::make_shared<ControlRequest>();
  pending->request.mutable_reload_game();
  pending->return_to([this](const ControlRequestPtr& done) {
    if (done->response.has_error() || stopped_) return;
    for (const auto& room : router_.directory().list(false)) {
      if (!room->header.referee) patch(room->origin.instance, room->origin.room);
    }
  });
  router_.take(pending);
}

void GameWatcher::patch(const std::string& instance, const std::string& room) {
  const auto pending = std::make_shared<ControlRequest>();
  pending->request.set_room(instance);
  pending->request.mutable_reload_room();
  pending->return_to([room](const ControlRequestPtr& done) {
    if (done->response.has_error())
      log::warning("room_not_patched",
                   {{"room", room}, {"error", done->response.error().message()}});
    for (const std::string& note : done->response.game().notes())
      log::warning("patch_note", {{"room", room}, {"note", note}});
  });
  router_.take(pending);
}

}  // namespace riposte
