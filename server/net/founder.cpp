#include "net/founder.hpp"

#include <random>

#include "common/assert.hpp"
#include "control/game_desk.hpp"
#include "control/referee_desk.hpp"
#include "control/specs.hpp"
#include "journal/recovery.hpp"
#include "log/log.hpp"

namespace riposte {
namespace {

journal::WallTime wall_time() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch());
}

referee::Options referee_options(const v1::CreateRoom& request, Specs& specs) {
  referee::Options options;
  options.history =
      specs.duration("referee.history", request.referee().history()).value_or(options.history);
  options.move_interval =
      specs.duration("referee.move_interval", request.referee().move_interval());
  if (const auto trial = referee::Referee::create(options); !trial)
    specs.add("referee", {trial.error()});
  if (request.paused()) specs.fail("paused", "is not for a referee, which has no clock");
  return options;
}

}  // namespace

std::shared_ptr<Dossier> Founder::open_dossier(const journal::Header& header,
                                               const std::string& instance,
                                               std::shared_ptr<const Game> game,
                                               std::uint64_t last_result) const {
  return std::make_shared<Dossier>(
      header, instance, std::move(game),
      journal_ != nullptr ? options_.journal.folder / instance : "",
      std::make_shared<Feed>(options_.results_memory, last_result, journal_ != nullptr));
}

Recording Founder::begin_recording(journal::Header header, const Dossier& dossier) const {
  Recording recording{nullptr, options_.journal.checkpoint_interval, wall_time(), dossier.feed,
                      header.keeps_results};
  if (journal_ == nullptr) return recording;
  header.rules_version = rules_version;
  header.release = RIPOSTE_VERSION;
  recording.recorder = journal_->record(
      dossier.origin.instance, std::move(header),
      [feed = dossier.feed](journal::Mark mark) { feed->note_safe(mark.sequence); });
  dossier.feed->on_impatience([weak = std::weak_ptr(recording.recorder)] {
    if (const auto recorder = weak.lock()) recorder->hurry();
  });
  return recording;
}

tl::expected<Charter, Problem> Founder::found(const v1::CreateRoom& request, bool by_backend,
                                              const ServedGame& game) const {
  Specs specs;
  journal::Header header{
      .room = request.id(),
      .opened = wall_time(),
      .keeps_results = request.has_keep_results() ? request.keep_results() : options_.keep_results,
      .by_backend = by_backend,
      .stepped = request.stepped() || request.has_referee()};
  if (request.has_referee()) header.referee = referee_options(request, specs);
  if (!request.has_referee() && journal_ != nullptr) header.game = game.files;
  if (header.keeps_results && journal_ == nullptr)
    specs.fail("keep_results", "needs a server with a --journal");
  if (specs.problem) return tl::unexpected(*specs.problem);

  const std::uint64_t seed =
      request.has_seed() ? request.seed() : options_.seed.value_or(std::random_device()());
  auto dossier = open_dossier(header, journal::new_instance(header.room, header.opened),
                              header.referee ? std::make_shared<const Game>() : game.game, 0);
  return Charter{
      dossier, [this, header, dossier, seed, paused = request.paused()](Instant now) {
        Recording recording = begin_recording(header, *dossier);
        std::unique_ptr<Desk> desk;
        if (header.referee) {
          desk = std::make_unique<RefereeDesk>(header.room,
                                               referee::Referee::create(*header.referee).value(),
                                               std::move(recording), now);
        } else {
          desk = std::make_unique<GameDesk>(
              header.room, World::create(dossier->origin.game, {seed}).value(), options_.limits,
              header.stepped, std::move(recording), now);
        }
        desk->chronicle().note(journal::Created{});
        if (paused) desk->chronicle().note(journal::Paused{});
        desk->chronicle().write_notes(now);
        log::info("room_opened", {{"room", header.room}, {"instance", dossier->origin.instance}});
        return desk;
      }};
}

Charter Founder::archive(const journal::Header& header, const journal::fs::path& folder,
                         std::uint64_t last_result, std::string_view state) const {
  const auto dossier = open_dossier(header, folder.filename(), nullptr, last_result);
  dossier->note_end(state);
  dossier->feed->end();
  return {dossier};
}

std::optional<Charter> Founder::recover(const journal::fs::path& folder) const {
  const std::optional<journal::Header> header = journal::read_header(folder);
  if (!header) {
    log::error("cannot_recover", {{"folder", folder.string()}, {"error", "no header can be read"}});
    return std::nullopt;
  }
  if (const auto last = journal::read_number(folder / journal::closed_file))
    return archive(*header, folder, *last, "closed");

  const Instant start = std::chrono::steady_clock::now();
  const auto remains = std::make_shared<journal::Remains>(journal::recover(folder, *header));
  if (remains->closed) {
    journal::write_number(folder / journal::closed_file, remains->mark.sequence);
    return archive(*header, folder, remains->mark.sequence, "closed");
  }
  if (!remains->problem.empty()) {
    log::error("cannot_recover",
               {{"room", header->room}, {"folder", folder.string()}, {"error", remains->problem}});
    return archive(*header, folder, remains->last_result, "damaged");
  }
  log::info(
      "room_recovered",
      {{"room", header->room},
       {"tick", remains->mark.tick.count},
       {"ticks_replayed", remains->replay.ticks()},
       {"ms", std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - start).count()}});

  auto dossier =
      open_dossier(*header, folder.filename(), remains->replay.game(), remains->mark.sequence);
  return Charter{
      dossier, [this, header = *header, dossier, remains](Instant now) -> std::unique_ptr<Desk> {
        Recording recording = begin_recording(header, *dossier);
        recording.recovered.emplace(remains->mark, remains->replay.room());
        if (auto& world = remains->replay.world())
          return std::make_unique<GameDesk>(header.room, std::move(*world), options_.limits,
                                            header.stepped, std::move(recording), now);
        // It cannot know what its lost batches said, or what happened while it was down.
        RIPOSTE_ASSERT(header.referee);
        return std::make_unique<RefereeDesk>(header.room,
                                             referee::Referee::create(*header.referee).value(),
                                             std::move(recording), now);
      }};
}

}  // namespace riposte
