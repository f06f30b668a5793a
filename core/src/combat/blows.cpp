#include "combat/blows.hpp"

#include <algorithm>
#include <numeric>

#include "combat/effects.hpp"
#include "combat/statuses.hpp"
#include "combat/strikes.hpp"
#include "common/prefetch.hpp"

namespace riposte {
namespace {

/// Of the blows that one tick's blows may set off.
constexpr std::size_t max_set_off = 1U << 20U;

double weight_of(const Blow& blow, const Step& step) {
  Numbers numbers = step.numbers(blow.source);
  numbers.target = step.entities()[blow.victim].attributes;
  double weight = 0;
  for (const Effect& effect : blow.effects) {
    for (const Action& action : effect.actions) {
      if (const auto* damage = std::get_if<Damage>(&action))
        weight += numbers.exactly(damage->amount);
    }
  }
  return weight * blow.scale;
}

void prefetch_lists(const Entity& victim) {
  prefetch(victim.attributes);
  if (!victim.attackers.hits.empty()) prefetch(&victim.attackers.hits.back());
}

void put_in_turn(Gathering::Memory& memory, std::size_t slots) {
  std::vector<Turn>& order = memory.order;
  order.assign(memory.unordered.begin(), memory.unordered.end());
  if (order.size() < slots / 16) {
    std::ranges::sort(order);
    return;
  }
  // A counting sort by victim leaves only short runs to compare.
  memory.ends.assign(slots + 1, 0);
  for (const Turn& turn : memory.unordered) ++memory.ends[turn.victim + 1];
  std::inclusive_scan(memory.ends.begin(), memory.ends.end(), memory.ends.begin());
  for (const Turn& turn : memory.unordered) order[memory.ends[turn.victim]++] = turn;
  for (auto run = order.begin(); run != order.end();) {
    const auto end = order.begin() + memory.ends[run->victim];
    std::sort(std::exchange(run, end), end);
  }
}

void apply_round(Gathering& gathering) {
  Step& step = gathering.step;
  Gathering::Memory& memory = gathering.memory;
  memory.applying.swap(memory.blows);
  memory.blows.clear();
  memory.unordered.clear();
  for (std::uint32_t i = 0; i < memory.applying.size(); ++i) {
    const Blow& blow = memory.applying[i];
    const Vec way = offset(blow.from, step.entities()[blow.victim].pose.at);
    memory.unordered.push_back({blow.victim, -weight_of(blow, step), dot(way, way),
                                gathering.lot_of(blow.source.cast.caster), i});
  }
  put_in_turn(memory, step.entities().size());
  const auto blow_at = [&](std::size_t place) -> const Blow& {
    return memory.applying[memory.order[std::min(place, memory.order.size() - 1)].blow];
  };
  for (std::size_t place = 0; place < memory.order.size(); ++place) {
    prefetch(&blow_at(place + 12));
    prefetch(&step.entities()[blow_at(place + 8).victim]);
    prefetch_lists(step.entities()[blow_at(place + 4).victim]);
    apply_blow(blow_at(place), gathering);
  }

  for (const Deed& deed : memory.deeds) {
    if (Entity& doer = step.entities()[deed.doer]; !doer.statuses.empty())
      react(doer, deed.occasion, deed.cause, facing_away(deed.at, deed.from), deed.victim, step);
  }
  for (const Deed& deed : memory.deeds) settle_if_changed(step.entities()[deed.doer], step);
  for (const Blow& blow : memory.applying) {
    settle_if_changed(step.entities()[blow.victim], step);
    settle_health(step.entities()[blow.victim]);
  }
  memory.deeds.clear();
}

}  // namespace

void apply_alone(const Blow& blow, Gathering& gathering) {
  gathering.memory.blows.push_back(blow);
  while (!gathering.memory.blows.empty()) apply_round(gathering);
}

void apply_blows(Gathering& gathering) {
  std::vector<Casting>& echoes = gathering.step.state.echoes;
  std::size_t set_off = 0;
  while (!gathering.memory.blows.empty()) {
    std::size_t next = echoes.size();
    apply_round(gathering);
    for (; next < echoes.size() && set_off + gathering.memory.blows.size() < max_set_off; ++next)
      gather_cast(echoes[next], gathering);
    for (const Casting& echo : std::span(echoes).subspan(next))
      gathering.step.events.emplace_back(LimitReached{echo.source.cast, Refusal::world_full});
    echoes.resize(next);
    set_off += gathering.memory.blows.size();
  }
}

}  // namespace riposte
