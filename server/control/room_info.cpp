#include "control/room_info.hpp"

#include "wire/geometry.hpp"

namespace riposte {
namespace {

journal::Header without_files(journal::Header header) {
  header.game = {};
  return header;
}

}  // namespace

RoomInfo::RoomInfo(journal::Header facts, std::string instance, std::shared_ptr<const Game> game,
                   journal::fs::path place, std::shared_ptr<Feed> results)
    : header(without_files(std::move(facts))),
      origin{header.room, std::move(instance)},
      folder(std::move(place)),
      feed(std::move(results)),
      stats_{.last_tick_time = std::chrono::steady_clock::now()} {
  if (feed) feed->set_game(std::move(game));
}

void RoomInfo::update(const RoomStats& stats) {
  const std::scoped_lock lock(mutex_);
  stats_ = stats;
}

void RoomInfo::note_end(std::string_view state) {
  const std::scoped_lock lock(mutex_);
  stats_.state = state;
  stats_.players = stats_.entities = 0;
}

void RoomInfo::note_failure(std::string reason) {
  const std::scoped_lock lock(mutex_);
  failure_ = std::move(reason);
  stats_.state = "failed";
  stats_.players = stats_.entities = 0;
}

std::optional<std::string> RoomInfo::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void RoomInfo::note_move(journal::Redirect redirect) {
  const std::scoped_lock lock(mutex_);
  moved_to_ = std::move(redirect);
}

std::optional<journal::Redirect> RoomInfo::moved_to() const {
  const std::scoped_lock lock(mutex_);
  return moved_to_;
}

RoomStats RoomInfo::stats() const {
  const std::scoped_lock lock(mutex_);
  return stats_;
}

void RoomInfo::describe(v1::RoomInfo& out) const {
  out.set_id(origin.room);
  out.set_instance(origin.instance);
  out.set_mode(header.referee ? "referee" : "game");
  out.set_opened(journal::format_time(header.opened));
  out.set_stepped(header.stepped);
  out.set_held(held);
  out.set_keep_results(header.keeps_results);
  out.set_last_result(feed->extent().readable);
  if (const auto latest = game(); latest && !header.referee) {
    out.set_game(latest->name);
    out.set_tick_rate(static_cast<std::uint32_t>(latest->tick_rate));
  }
  const std::scoped_lock lock(mutex_);
  out.set_state(std::string(stats_.state));
  out.set_tick(wire::number(stats_.tick));
  out.set_players(static_cast<std::uint32_t>(stats_.players));
  out.set_entities(static_cast<std::uint32_t>(stats_.entities));
  out.set_epoch(stats_.epoch);
  if (failure_) out.set_failure(*failure_);
  if (stats_.time) out.set_time_ms(in_milliseconds(*stats_.time));
}

}  // namespace riposte
