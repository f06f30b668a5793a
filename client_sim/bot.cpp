#include "client_sim/bot.hpp"

#include <fmt/format.h>

#include "common/match.hpp"
#include "common/text.hpp"

namespace riposte::sim {

namespace {

std::string result_of(const Hit& hit) {
  if (hit.outcome != Outcome::landed) return std::string(name_of(hit.outcome));
  std::string result = hit.healing > hit.damage ? fmt::format("{} healing", hit.healing.count)
                                                : fmt::format("{} damage", hit.damage.count);
  if (hit.victim == EntityId::none) return result;
  return result +
         (hit.health == Health{} ? ", a kill" : fmt::format(", {} left", hit.health.count));
}

}  // namespace

Bot::Bot(client::Join join, std::uint64_t seed, const Surroundings& surroundings)
    : surroundings_(&surroundings),
      session_(std::move(join), {.on_join =
                                     [this] {
                                       ++surroundings_->report.connected;
                                       joined_ = surroundings_->now();
                                     },
                                 .on_event = [this](const Event& event) { observe(event); },
                                 .on_tick = [this] { count_update(); },
                                 .on_end =
                                     [this](const client::Ending& ending) {
                                       surroundings_->report.fail(ending.reason, ending.detail);
                                       casts_due_.clear();
                                       count_traffic();
                                     },
                                 .on_drop =
                                     [this](const client::Ending&) {
                                       casts_due_.clear();
                                       witness_ = {};
                                     },
                                 .on_resume = [this](bool) { ++surroundings_->report.resumes; }}),
      tactics_(seed) {}

void Bot::act(Instant due) {
  if (!session_.joined()) return;
  session_.advance();
  const client::Input input = tactics_.decide(session_, turn_ += Tick{1});
  const std::uint64_t sequence = session_.stride(input);
  witness_.watch(session_, input, sequence);
  surroundings_->report.send_delay.add(surroundings_->now() - due);
  if (!input.cast) return;
  ++surroundings_->report.casts;
  casts_due_.emplace(sequence, due);
}

void Bot::count_update() {
  Report& report = surroundings_->report;
  witness_.settle(session_, report.seen);
  ++report.updates;
  report.updates_on_lane += session_.on_lane() ? 1U : 0U;
}

void Bot::observe(const Event& event) {
  Report& report = surroundings_->report;
  witness_.observe(session_, event);
  match(
      event, [&](const CastStarted& started) { answered(started.cast); },
      [&](const CastRefused& refused) {
        answered(refused.cast);
        ++report.refusals[std::string(name_of(refused.reason))];
      },
      [&](const Hit& hit) {
        if (hit.cast.caster != session_.id()) return;
        ++report.hits;
        if (surroundings_->show_hit) show(hit);
      },
      [&](const Flagged&) { ++report.honest_flagged; },
      [&](const Died& died) { report.kills += died.killer == session_.id() ? 1 : 0; },
      [](const auto&) {});
}

void Bot::answered(const CastId& cast) {
  const auto due = casts_due_.find(cast.sequence);
  if (cast.caster != session_.id() || due == casts_due_.end()) return;
  surroundings_->report.cast_latency.add(surroundings_->now() - due->second);
  casts_due_.erase(due);
}

void Bot::show(const Hit& hit) const {
  const auto who = [&](EntityId id) -> std::string {
    const EntityView* entity = session_.find(id);
    if (entity == nullptr) return "someone unseen";
    const std::string& kind = session_.game()[entity->archetype].name;
    return session_.name_of(id).empty() ? kind : fmt::format("{} ({})", session_.name_of(id), kind);
  };
  const bool by_skill = static_cast<std::size_t>(hit.cast.skill) < session_.game().skills.size();
  surroundings_->show_hit(printable(
      fmt::format("tick {}: {} hits {} with {}: {}", session_.tick().count, who(hit.cast.caster),
                  who(hit.victim), by_skill ? session_.game()[hit.cast.skill].name : "a passive",
                  result_of(hit))));
}

void Bot::count_traffic() {
  if (!joined_) return;
  surroundings_->report.client_time += surroundings_->now() - *joined_;
  surroundings_->report.bytes += session_.bytes_received();
  joined_.reset();
}

void Bot::finish() {
  Report& report = surroundings_->report;
  if (!joined_ && !session_.ending())
    report.fail("never_joined", "the run ended before the server's welcome");
  for (const auto& [sequence, due] : std::exchange(casts_due_, {})) {
    report.cast_latency.add(surroundings_->now() - due);
    report.fail("unanswered", "a cast was neither started nor refused");
  }
  count_traffic();
}

}  // namespace riposte::sim
