#include "app/game_watcher.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "ops/log.hpp"

namespace riposte {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds time_between_looks{100};
constexpr std::array<std::string_view, 3> extensions{".toml", ".lua", ".map"};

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
  std::error_code missing;
  std::set<fs::path> folders;
  for (const std::string& path : router_.directory().game_paths()) {
    times[path] = fs::last_write_time(path, missing);
    if (failed_) folders.insert(fs::absolute(path, missing).parent_path());
  }
  for (const fs::path& folder : folders) {
    for (fs::directory_iterator file(folder, missing); file != fs::directory_iterator();
         file.increment(missing)) {
      if (std::ranges::count(extensions, file->path().extension().string()) > 0)
        times[file->path()] = file->last_write_time(missing);
    }
  }
  return times;
}

void GameWatcher::look_later() {
  timer_.expires_after(time_between_looks);
  timer_.async_wait([this](const ErrorCode& /*cancelled*/) {
    if (stopped_) return;
    // An editor can take several writes to save, so the files must first have been left alone.
    const Times before = std::exchange(seen_, read_times());
    if (before == seen_ && !std::ranges::includes(loaded_, seen_)) {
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
    failed_ = done->response.has_error();
    // The list of files may have changed, which is no save.
    for (const auto& [path, time] : read_times()) loaded_.try_emplace(path, time);
    if (failed_ || stopped_) return;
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
