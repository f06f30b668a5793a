#include "systems/anticheat/score.hpp"

#include <numbers>

namespace riposte {
namespace {

/// By squaring, since `std::pow` differs between C libraries in its last bit.
double decay_over(Tick time, const Game& game) {
  double factor =
      1 / (1 + (std::numbers::ln2 / static_cast<double>(game.ticks(game.conduct.half_life).count)));
  double decay = 1;
  for (auto ticks = static_cast<std::uint64_t>(time.count); ticks > 0; ticks >>= 1U) {
    if ((ticks & 1U) != 0) decay *= factor;
    factor *= factor;
  }
  return decay;
}

}  // namespace

double score_at(Tick now, const ViolationScore& violations, const Game& game) {
  return violations.score * decay_over(now - violations.as_of, game);
}

void raise_score(const Entity& entity, double score, Tick ago, Step& step) {
  score *= decay_over(ago, step.game);
  if (score <= score_at(step.now(), *step.entities.details[entity].violations, step.game)) return;
  ViolationScore& violations = step.entities.details.edit(entity).violations.edit();
  violations.score = score;
  violations.as_of = step.now();
}

void record_offence(const Entity& entity, Offence offence, double excess, Step& step) {
  const Conduct& conduct = step.game.conduct;
  ViolationScore& violations = step.entities.details.edit(entity).violations.edit();
  const double before = score_at(step.now(), violations, step.game);
  violations.as_of = step.now();
  violations.score = before + conduct.weights[index_of(offence)];
  step.events.emplace_back(
      Violation{entity.id, offence, rounded(excess, max_health.count), violations.score});

  for (const Alarm alarm : {Alarm::log, Alarm::warn, Alarm::kick}) {
    const std::optional<double>& threshold = conduct.thresholds[index_of(alarm)];
    if (!threshold || (alarm == Alarm::kick && conduct.observe_only)) continue;
    // It sounds again only after the score has halved, so one that hovers there is not a stream.
    bool& sounded = violations.sounded[index_of(alarm)];
    sounded &= before >= *threshold / 2;
    if (violations.score >= *threshold && !std::exchange(sounded, true))
      step.events.emplace_back(Flagged{entity.id, alarm, offence, violations.score});
  }
}

}  // namespace riposte
