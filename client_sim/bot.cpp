#include "client_sim/bot.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/match.hpp"
#include "text/text.hpp"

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

Bot::Bot(client::Join join, std::uint64_t seed, const Surroundings& surroundings, Role role)
    : surroundings_(&surroundings),
      role_(role),
      session_(without_fetching(std::move(join)),
               {.on_join =
                    [this] {
                      if (role_.due && role_.behaviour != Behaviour::slow_reader)
                        surroundings_->tally.join_latency.add(surroundings_->now() - *role_.due);
                    },
                .on_event = [this](const Event& event, Tick tick) { observe(event, tick); },
                .on_tick = [this] { count_update(); },
                .on_end = [this](const client::Ending& ending) { note_end(ending); },
                .on_drop = [this](const client::Ending& why) { note_drop(why); },
                .on_resume = [this](bool) { note_resume(); },
                .on_pong =
                    [this](std::chrono::microseconds slowest) {
                      if (role_.times_ticks && slowest.count() > 0)
                        surroundings_->tally.tick_time.add(slowest);
                    }}),
      seed_(seed),
      tactics_(seed, role.behaviour) {}

void Bot::act(Instant due) {
  if (!session_.joined()) return;
  Tally& tally = surroundings_->tally;
  tally.client_microseconds += 1'000'000 / static_cast<std::uint64_t>(session_.game().tick_rate);
  count_traffic();
  if (role_.times_ticks) session_.ping();
  // A slow reader is there to burden the server, and none of its times would be the server's.
  if (role_.behaviour == Behaviour::slow_reader) {
    session_.send({});
  } else if (role_.behaviour != Behaviour::idle && !match_is_over_) {
    session_.advance();
    client::Input input = tactics_.decide(session_, turn_ += Tick{1});
    hit_checker_.prepare(session_, input);
    const std::uint64_t sequence = session_.stride(input);
    tactics_.note_sent(session_, input, sequence);
    tally.stuck += tactics_.take_stuck() ? 1U : 0U;
    hit_checker_.watch(session_, sequence);
    inputs_due_.emplace_back(sequence, due);
    if (input.cast) casts_due_.emplace(sequence, due);
    tally.casts += input.cast ? 1U : 0U;
  }
}

void Bot::count_update() {
  Tally& tally = surroundings_->tally;
  if (role_.behaviour != Behaviour::slow_reader) surroundings_->maps->serve(session_, map_lease_);
  hit_checker_.settle(session_, tally);
  ++tally.updates;
  last_update_ = surroundings_->now();
  tally.updates_on_lane += session_.on_lane() ? 1U : 0U;
  for (; !inputs_due_.empty() && inputs_due_.front().first <= session_.last_input();
       inputs_due_.pop_front())
    tally.input_latency.add(surroundings_->now() - inputs_due_.front().second);
}

void Bot::note_drop(const client::Ending& why) {
  casts_due_.clear();
  inputs_due_.clear();
  hit_checker_ = {};
  moving_ = why.reason == "moved" || why.reason == "patched";
}

void Bot::note_resume() {
  Tally& tally = surroundings_->tally;
  ++(moving_ ? tally.moves : tally.resumes);
  if (moving_) tally.move_pause.add(surroundings_->now() - last_update_);
  // It may have been moved while its connection was down, and its plans would name the wrong
  // things.
  tactics_ = Tactics(++seed_, role_.behaviour);
  map_lease_.reset();
}

void Bot::note_end(const client::Ending& ending) {
  map_lease_.reset();
  // It is too far behind to read the server's farewell.
  const bool dropped = ending.reason == "not_reading" || ending.reason == "lost";
  if (role_.behaviour == Behaviour::slow_reader && dropped) {
    ++surroundings_->tally.slow_readers_dropped;
  } else if (!match_is_over_ || ending.reason != "room_closed") {
    surroundings_->tally.fail(ending.reason, ending.detail);
  }
  casts_due_.clear();
  inputs_due_.clear();
}

void Bot::observe(const Event& event, Tick tick) {
  Tally& tally = surroundings_->tally;
  hit_checker_.observe(session_, event, tick);
  match(
      event,
      [&](const CastStarted& started) {
        tally.casts_started +=
            started.cast.caster == session_.id() && started.cast.sequence != 0 ? 1U : 0U;
        answered(started.cast);
      },
      [&](const CastRefused& refused) {
        answered(refused.cast);
        ++tally.refusals[std::string(name_of(refused.reason))];
      },
      [&](const Hit& hit) {
        if (hit.cast.caster != session_.id()) return;
        ++tally.hits;
        if (surroundings_->show_hit) show(hit);
      },
      [&](const PathPlanned& planned) { tactics_.take(planned); },
      [&](const MatchEnded& end) { note_match_end(end); },
      [&](const Flagged&) { ++tally.honest_flagged; },
      [&](const Died& died) { tally.kills += died.killer == session_.id() ? 1 : 0; },
      [](const auto&) {});
}

void Bot::answered(const CastId& cast) {
  const auto due = casts_due_.find(cast.sequence);
  if (cast.caster != session_.id() || due == casts_due_.end()) return;
  surroundings_->tally.cast_latency.add(surroundings_->now() - due->second);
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

void Bot::note_match_end(const MatchEnded& end) {
  match_is_over_ = true;
  ++surroundings_->tally.match_ends;
  const std::vector<std::string>& teams = session_.game().teams;
  const std::size_t team = static_cast<std::size_t>(end.winner) - 1;
  if (!surroundings_->show_hit || !role_.times_ticks) return;
  surroundings_->show_hit(
      printable(fmt::format("tick {}: the match is over, and {} has won", session_.tick().count,
                            team < teams.size() ? teams[team] : "nobody")));
}

void Bot::count_traffic() {
  const std::uint64_t received = session_.bytes_received();
  surroundings_->tally.bytes += received - std::exchange(bytes_counted_, received);
}

void Bot::finish() {
  Tally& tally = surroundings_->tally;
  if (session_.id() == EntityId::none && !session_.ending() &&
      role_.behaviour != Behaviour::slow_reader)
    tally.fail("never_joined", "the run ended before the server's welcome");
  for (const auto& [sequence, due] : std::exchange(inputs_due_, {}))
    tally.input_latency.add(surroundings_->now() - due);
  for (const auto& [sequence, due] : std::exchange(casts_due_, {})) {
    tally.cast_latency.add(surroundings_->now() - due);
    tally.fail("unanswered", "a cast was neither started nor refused");
  }
  count_traffic();
}

}  // namespace riposte::sim
