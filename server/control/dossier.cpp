#include "control/dossier.hpp"

#include "wire/geometry.hpp"

namespace riposte {
namespace {

journal::Header without_files(journal::Header header) {
  header.game = {};
  return header;
}

}  // namespace

Dossier::Dossier(journal::Header facts, std::string instance, std::shared_ptr<const Game> game,
                 journal::fs::path place, std::shared_ptr<Feed> results)
    : header(without_files(std::move(facts))),
      origin{header.room, std::move(instance), std::move(game)},
      folder(std::move(place)),
      feed(std::move(results)),
      vitals_{.last_beat = std::chrono::steady_clock::now()} {}

void Dossier::update(const Vitals& vitals) {
  const std::scoped_lock lock(mutex_);
  vitals_ = vitals;
}

void Dossier::note_end(std::string_view state) {
  const std::scoped_lock lock(mutex_);
  vitals_.state = state;
  vitals_.players = vitals_.entities = 0;
}

Vitals Dossier::vitals() const {
  const std::scoped_lock lock(mutex_);
  return vitals_;
}

void Dossier::describe(v1::RoomInfo& out) const {
  out.set_id(origin.room);
  out.set_instance(origin.instance);
  out.set_mode(header.referee ? "referee" : "game");
  out.set_opened(journal::format_time(header.opened));
  out.set_stepped(header.stepped);
  out.set_keep_results(header.keeps_results);
  out.set_last_result(feed->extent().readable);
  if (origin.game && !header.referee) {
    out.set_game(origin.game->name);
    out.set_tick_rate(static_cast<std::uint32_t>(origin.game->tick_rate));
  }
  const std::scoped_lock lock(mutex_);
  out.set_state(std::string(vitals_.state));
  out.set_tick(wire::number(vitals_.tick));
  out.set_players(static_cast<std::uint32_t>(vitals_.players));
  out.set_entities(static_cast<std::uint32_t>(vitals_.entities));
  out.set_epoch(vitals_.epoch);
  if (vitals_.time) out.set_time_ms(in_milliseconds(*vitals_.time));
}

}  // namespace riposte
