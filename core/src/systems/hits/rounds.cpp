#include "systems/hits/rounds.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

#include "base/prefetch.hpp"
#include "systems/hits/strikes.hpp"
#include "systems/scripts/scripts.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// Of the hits that one tick's hits could set off under rules version 1.
constexpr std::size_t former_max_triggered_hits = 1U << 20U;

/// Before any chance, critical hit or resistance. Empty if it depends on a target that is not
/// given.
std::optional<double> raw_damage(std::span<const Effect> effects, const Numbers& numbers) {
  double sum = 0;
  for (const Effect& effect : effects) {
    for (const Action& action : effect.actions) {
      const auto* damage = std::get_if<Damage>(&action);
      if (damage == nullptr) continue;
      if (effect.when && numbers.target.empty()) return std::nullopt;
      if (!effect.if_landed || !numbers.holds(effect.when)) continue;
      if (numbers.target.empty() && reads_target(damage->amount)) return std::nullopt;
      sum += numbers.exactly(damage->amount);
    }
  }
  return sum;
}

/// Orders as the number does. The two zeros are one.
std::uint64_t ordered_bits(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number + 0.0);
  return bits ^ (number < 0 ? UINT64_MAX : std::uint64_t{1} << 63U);
}

HitRank rank_of(double weight, double squared_distance) {
  return (HitRank{~ordered_bits(weight)} << 64U) | std::bit_cast<std::uint64_t>(squared_distance);
}

/// For a few hits this is quicker than a sort, since it has no branch to mispredict. It fails if
/// there are many, or if two have the same rank.
bool place_by_counting(std::span<const RankedHit> ranked, std::span<PendingHit> hits) {
  if (ranked.size() > 16) return false;
  std::uint32_t taken = 0;
  for (const RankedHit& hit : ranked) {
    std::uint32_t place = 0;
    for (const RankedHit& other : ranked)
      place += static_cast<std::uint32_t>(other.rank < hit.rank);
    hits[place] = hit.pending;
    taken |= 1U << place;
  }
  return taken + 1 == 1U << ranked.size();
}

}  // namespace

void Rounds::resolve_causes(const HitCollector& collector) {
  const Step& step = collector.step;
  strikers_.clear();
  precedences_.clear();
  // There is a victim, so the table is not empty.
  const auto prefetch_caster = [&](const HitCause& cause) {
    const Slot slot = step.entities.likely_slot(cause.source.cast.caster);
    prefetch_line(&step.entities[slot]);
    prefetch_line(&step.entities.attributes[slot][index_of(AttributeId::critical_chance)]);
    prefetch_line(&step.entities.attributes[slot][index_of(AttributeId::damage_dealt)]);
  };
  run_pipeline<6>(
      std::span(std::as_const(applying_.causes)), prefetch_caster, [&](const HitCause& cause) {
        const Entity* caster = step.entities.find(cause.source.cast.caster);
        const Numbers numbers = step.numbers(cause.source, caster);
        Striker& striker = strikers_.emplace_back();
        striker.entity = caster;
        striker.credited = step.credit_of(cause.source.cast.caster, caster);
        striker.attributes = numbers.caster;
        striker.critical_chance = numbers.caster[index_of(AttributeId::critical_chance)];
        striker.damage_dealt = std::max(numbers.caster[index_of(AttributeId::damage_dealt)], 0.0);
        striker.sole_damage = sole_damage(cause.effects, numbers);
        Precedence& precedence = precedences_.emplace_back();
        precedence.damage = striker.sole_damage.damage != nullptr
                                ? striker.sole_damage.amount
                                : raw_damage(cause.effects, numbers);
        precedence.from = cause.from;
        precedence.lot = step.lot_of(cause.source.cast.caster);
      });
}

/// They all have one victim.
void Rounds::put_in_order(std::span<PendingHit> hits, const Step& step) {
  const Slot victim = hits.front().victim();
  const auto damage_to_victim = [&](std::uint32_t index) {
    const HitCause& cause = applying_.causes[index];
    return raw_damage(cause.effects,
                      hit_numbers(cause, strikers_[index], step.entities[victim], step))
        .value_or(0);
  };
  ranked_.reset(hits.size());
  for (std::size_t i = 0; const PendingHit& pending : hits) {
    const Precedence& cause = precedences_[pending.cause];
    const double damage = cause.damage ? *cause.damage : damage_to_victim(pending.cause);
    const Vec way = offset(cause.from, step.pose(victim).at);
    ranked_[i++] = {rank_of(damage * pending.scale, dot(way, way)), pending};
  }
  if (place_by_counting(ranked_, hits)) return;
  std::ranges::sort(ranked_, {}, [&](const RankedHit& hit) {
    return std::tuple(hit.rank, precedences_[hit.pending.cause].lot, hit.pending.cause);
  });
  std::ranges::transform(ranked_, hits.begin(), &RankedHit::pending);
}

void Rounds::react_to_procs(Step& step) {
  for (const Proc& proc : procs_) {
    const Entity& doer = step.entities[proc.doer];
    if (!reacts_to(doer, proc.occasion, step)) continue;
    const HitCause& cause = applying_.causes[proc.cause];
    react(doer, proc.occasion, cause.source, facing_away(step.pose(proc.victim), cause.from),
          step.entities[proc.victim].id, step);
  }
  for (const Proc& proc : procs_) settle_if_changed(step.entities[proc.doer], step);
}

/// Settling can interrupt a cast, so its order shows in the events.
void Rounds::settle_victims(Step& step) {
  unsettled_.clear();
  const std::span<const Slot> victims = by_victim_.slots();
  for (std::size_t i = 0; i < victims.size(); ++i) {
    if (const std::size_t ahead = i + 8; ahead < victims.size()) {
      prefetch_line(&step.entities[victims[ahead]]);
      prefetch(step.entities.attributes[victims[ahead]].data(), index_of(AttributeId::speed));
    }
    const Slot slot = victims[i];
    if (step.lists().unsettled.contains(slot)) {
      unsettled_.emplace_back(std::ranges::min(by_victim_[slot], {}, &PendingHit::cause).cause,
                              slot);
    } else {
      settle_health(step.entities[slot], step.entities);
    }
  }
  std::ranges::sort(unsettled_);
  for (const auto& [cause, slot] : unsettled_) settle(step.entities[slot], step);
}

void Rounds::prefetch_hit(PendingHit pending, const Step& step) const {
  prefetch_line(&step.entities[pending.victim()]);
  prefetch_line(&step.entities.attributes[pending.victim()][index_of(AttributeId::damage_taken)]);
  step.state.assists.prefetch(pending.victim());
  prefetch(&applying_.causes[pending.cause]);
  prefetch(&strikers_[pending.cause]);
}

/// No hit can see whether another victim's came first, so this changes only the order of events and
/// of random draws. Each victim's hits stay together.
std::span<const PendingHit> Rounds::rays_victims_first() {
  std::set<Slot> taken;
  in_order_.clear();
  const auto take = [&](Slot victim) {
    if (taken.insert(victim).second)
      std::ranges::copy(by_victim_[victim], std::back_inserter(in_order_));
  };
  for (const PendingHit& pending : applying_.all) {
    if (applying_.causes[pending.cause].impact) take(pending.victim());
  }
  std::ranges::for_each(by_victim_.slots(), take);
  return in_order_;
}

void Rounds::apply_round(HitCollector& collector) {
  Step& step = collector.step;
  std::swap(applying_, collector.hits);
  collector.hits.clear();
  procs_.clear();
  resolve_causes(collector);
  by_victim_.fill(applying_.all, step.entities.slots().size(),
                  [](const PendingHit& pending) { return pending.victim(); });
  for (const Slot slot : by_victim_.slots()) {
    if (by_victim_[slot].size() > 1) put_in_order(by_victim_[slot], step);
  }

  const std::span<const PendingHit> hits =
      applying_.has_rays ? rays_victims_first() : by_victim_.all();
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (const std::size_t ahead = i + 8; ahead < hits.size()) prefetch_hit(hits[ahead], step);
    const std::uint32_t cause = hits[i].cause;
    apply_hit(hits[i], applying_.causes[cause], strikers_[cause], {collector.hits, procs_}, step);
  }
  react_to_procs(step);
  settle_victims(step);
}

void Rounds::apply_at_once(HitCollector& collector) {
  while (collector.hits.size() > 0) apply_round(collector);
}

void Rounds::apply_all(HitCollector& collector) {
  const Step& step = collector.step;
  std::vector<CastState>& triggered_casts = step.state.triggered_casts;
  const bool shared = step.corrections.has(Correction::crowds_are_bounded);
  const std::size_t most = shared ? index_of(step.game.max_hits) : former_max_triggered_hits;
  std::size_t triggered_hits = 0;
  while (collector.hits.size() > 0 || (step.scripts != nullptr && !step.scripts->idle())) {
    std::size_t next = triggered_casts.size();
    if (collector.hits.size() > 0) apply_round(collector);
    if (step.scripts != nullptr) step.scripts->run(collector);
    collector.begin_round(triggered_casts.size() - next, most - std::min(triggered_hits, most));
    // A round's casts share the hits that are left. Under rules version 1, each takes what it needs
    // in turn.
    for (; next < triggered_casts.size() &&
           triggered_hits + (shared ? 0 : collector.hits.size()) < most;
         ++next)
      gather_cast(triggered_casts[next], collector);
    collector.end_round();
    for (const CastState& triggered : std::span(triggered_casts).subspan(next))
      step.events.emplace_back(LimitReached{triggered.source.cast, Refusal::world_full});
    triggered_casts.resize(next);
    triggered_hits += collector.hits.size();
  }
}

}  // namespace riposte
