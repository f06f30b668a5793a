#include "systems/hits/rounds.hpp"

#include <algorithm>
#include <numeric>

#include "base/prefetch.hpp"
#include "systems/hits/effects.hpp"
#include "systems/hits/strikes.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// Of the pending hits that one tick's pending hits may set off.
constexpr std::size_t max_set_off = 1U << 20U;

double weight_of(const PendingHit& pending, const Step& step) {
  Numbers numbers = step.numbers(pending.source);
  numbers.target = step.entities()[pending.victim].attributes;
  double weight = 0;
  for (const Effect& effect : pending.effects) {
    for (const Action& action : effect.actions) {
      if (const auto* damage = std::get_if<Damage>(&action))
        weight += numbers.exactly(damage->amount);
    }
  }
  return weight * pending.scale;
}

void prefetch_lists(const Entity& victim) {
  prefetch(victim.attributes);
  if (!victim.attackers.hits.empty()) prefetch(&victim.attackers.hits.back());
}

void put_in_turn(HitCollector::Memory& memory, std::size_t slots) {
  std::vector<HitOrder>& order = memory.order;
  order.assign(memory.unordered.begin(), memory.unordered.end());
  if (order.size() < slots / 16) {
    std::ranges::sort(order);
    return;
  }
  // A counting sort by victim leaves only short runs to compare.
  memory.ends.assign(slots + 1, 0);
  for (const HitOrder& turn : memory.unordered) ++memory.ends[turn.victim + 1];
  std::inclusive_scan(memory.ends.begin(), memory.ends.end(), memory.ends.begin());
  for (const HitOrder& turn : memory.unordered) order[memory.ends[turn.victim]++] = turn;
  for (auto run = order.begin(); run != order.end();) {
    const auto end = order.begin() + memory.ends[run->victim];
    std::sort(std::exchange(run, end), end);
  }
}

void apply_round(HitCollector& collector) {
  Step& step = collector.step;
  HitCollector::Memory& memory = collector.memory;
  memory.applying.swap(memory.hits);
  memory.hits.clear();
  memory.unordered.clear();
  for (std::uint32_t i = 0; i < memory.applying.size(); ++i) {
    const PendingHit& pending = memory.applying[i];
    const Vec way = offset(pending.from, step.entities()[pending.victim].pose.at);
    memory.unordered.push_back({pending.victim, -weight_of(pending, step), dot(way, way),
                                collector.lot_of(pending.source.cast.caster), i});
  }
  put_in_turn(memory, step.entities().size());
  const auto blow_at = [&](std::size_t place) -> const PendingHit& {
    return memory.applying[memory.order[std::min(place, memory.order.size() - 1)].pending];
  };
  for (std::size_t place = 0; place < memory.order.size(); ++place) {
    prefetch(&blow_at(place + 12));
    prefetch(&step.entities()[blow_at(place + 8).victim]);
    prefetch_lists(step.entities()[blow_at(place + 4).victim]);
    apply_hit(blow_at(place), collector);
  }

  for (const Proc& proc : memory.procs) {
    if (Entity& doer = step.entities()[proc.doer]; !doer.statuses.empty())
      react(doer, proc.occasion, proc.cause, facing_away(proc.at, proc.from), proc.victim, step);
  }
  for (const Proc& proc : memory.procs) settle_if_changed(step.entities()[proc.doer], step);
  for (const PendingHit& pending : memory.applying) {
    settle_if_changed(step.entities()[pending.victim], step);
    settle_health(step.entities()[pending.victim]);
  }
  memory.procs.clear();
}

}  // namespace

void apply_alone(const PendingHit& pending, HitCollector& collector) {
  collector.memory.hits.push_back(pending);
  while (!collector.memory.hits.empty()) apply_round(collector);
}

void apply_hits(HitCollector& collector) {
  std::vector<CastState>& triggered_casts = collector.step.state.triggered_casts;
  std::size_t set_off = 0;
  while (!collector.memory.hits.empty()) {
    std::size_t next = triggered_casts.size();
    apply_round(collector);
    for (; next < triggered_casts.size() && set_off + collector.memory.hits.size() < max_set_off;
         ++next)
      gather_cast(triggered_casts[next], collector);
    for (const CastState& triggered : std::span(triggered_casts).subspan(next))
      collector.step.events.emplace_back(LimitReached{triggered.source.cast, Refusal::world_full});
    triggered_casts.resize(next);
    set_off += collector.memory.hits.size();
  }
}

}  // namespace riposte
