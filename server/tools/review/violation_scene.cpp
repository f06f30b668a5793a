#include "tools/review/violation_scene.hpp"

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "text/text.hpp"

namespace riposte::review {
namespace {

void note_link(const journal::Entry& entry, EntityId entity, LinkHistory& link) {
  for (const journal::Note& note : entry.results.notes) {
    const auto* resumed = std::get_if<journal::Resumed>(&note);
    link.reconnected |= resumed != nullptr && resumed->entity == entity;
  }
  if (!entry.inputs) return;
  int& moves = link.moves.emplace_back();
  const auto measured = [&](const auto& command) {
    if (command.entity == entity && command.rewind)
      link.round_trips.push_back(command.rewind->round_trip);
  };
  for (const Command& command : entry.inputs->commands) {
    match(
        command, [&](const Stride& stride) { moves += stride.entity == entity ? 1 : 0; },
        [&](const ClaimMove& claim) {
          if (claim.entity != entity) return;
          ++moves;
          if (claim.heard) link.heard = entry.results.tick - *claim.heard;
        },
        [&](const Cast& cast) { measured(cast); }, [&](const ClaimHits& hits) { measured(hits); },
        [&](const Pardon& pardon) { link.server_stalled |= pardon.entity == entity; },
        [](const auto&) {});
  }
}

/// Its place among the entry's events, if it is there.
std::optional<std::size_t> place_of(std::uint64_t sequence, const journal::Results& results) {
  std::optional<std::size_t> place;
  results.for_each([&](std::uint64_t number, const auto& result) {
    if constexpr (std::is_same_v<decltype(result), const Event&>) {
      if (number == sequence) place = static_cast<std::size_t>(&result - results.events.data());
    }
  });
  return place;
}

void note_end(journal::Replay& replay, ViolationScene& scene) {
  const EntityId entity = scene.violation.entity;
  scene.game = replay.game();
  scene.label = label_of(entity, replay.room());
  const std::optional<World>& world = replay.world();
  scene.verified &= world.has_value();
  scene.after = world ? world->find(entity) : std::nullopt;
  if (!world || !scene.after) return;
  scene.label += " (" + printable(name_in(*scene.game, scene.after->archetype)) + ")";
  scene.speed = world->gait_of(entity).speed;
  for (const Wall& wall : scene.game->walls) {
    if (wall.name.empty()) scene.walls.push_back(wall);
  }
  std::ranges::copy(world->named_walls(), std::back_inserter(scene.walls));
}

}  // namespace

tl::expected<ViolationScene, std::string> scene_of(const Recorded& subject, const OnItem& on_item) {
  ViolationScene scene{
      .subject = subject, .violation = std::get<Violation>(subject.event), .verified = true};
  journal::Replay replay;
  if (const auto header = journal::read_header(subject.room)) replay.take(*header);
  if (!replay.game()) return tl::unexpected<std::string>("that room's game cannot be read");
  const Tick first = subject.tick - Tick(seconds_before_violation * replay.game()->tick_rate);

  journal::Reader reader(subject.room);
  reader.seek_checkpoint(first);
  while (const auto item = reader.next()) {
    on_item(*item);
    scene.verified &= !replay.take(*item);
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || entry->results.tick <= first || !replay.game()) continue;
    if (entry->results.first > subject.sequence) break;
    note_link(*entry, scene.violation.entity, scene.link);
    if (const auto place = place_of(subject.sequence, entry->results)) {
      scene.entry = *entry;
      scene.event = *place;
      note_end(replay, scene);
      return scene;
    }
    const std::optional<World>& world = replay.world();
    if (const auto view = world ? world->find(scene.violation.entity) : std::nullopt)
      scene.trail.push_back(view->pose.at);
  }
  return tl::unexpected<std::string>("the ticks before that violation cannot be read");
}

}  // namespace riposte::review
