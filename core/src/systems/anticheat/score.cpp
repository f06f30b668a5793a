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

void record_offence(const Entity& entity, Offence offence, double excess, Step& step) {
  const Conduct& conduct = step.game.conduct;
  ViolationScore& violations = step.entities.details.edit(entity).violations.edit();
  const double before =
      violations.score *
      decay_over(step.now() - std::exchange(violations.as_of, step.now()), step.game);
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
