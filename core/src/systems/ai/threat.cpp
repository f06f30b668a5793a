#include "systems/ai/threat.hpp"

#include "systems/ai/enemy_search.hpp"

namespace riposte {
namespace {

const ThreatRules* threat_rules(const Entity& npc, const Step& step) {
  const std::optional<Behaviour>& behaviour = step.game[npc.archetype].behaviour;
  return npc.npc && behaviour && behaviour->threat ? &*behaviour->threat : nullptr;
}

const std::vector<Threat>& table_of(const Entity& npc, const Step& step) {
  return step.entities.details[npc].memory->threat;
}

double threat_of(const Entity& npc, EntityId enemy, const Step& step) {
  const std::vector<Threat>& table = table_of(npc, step);
  const auto found = std::ranges::lower_bound(table, enemy, {}, &Threat::enemy);
  return found != table.end() && found->enemy == enemy ? found->amount : 0;
}

}  // namespace

void set_threat(const Entity& npc, EntityId enemy, double amount, const Step& step) {
  if (threat_rules(npc, step) == nullptr) return;
  std::vector<Threat>& table = step.entities.details.edit(npc).memory.edit().threat;
  auto place = std::ranges::lower_bound(table, enemy, {}, &Threat::enemy);
  if (place == table.end() || place->enemy != enemy) place = table.insert(place, {enemy});
  place->amount = std::clamp(amount, 0.0, max_script_number);
  if (table.size() > max_threats) table.erase(std::ranges::min_element(table, {}, &Threat::amount));
}

void add_threat(const Entity& npc, const Entity& enemy, double amount, const Step& step) {
  const ThreatRules* rules = threat_rules(npc, step);
  if (rules == nullptr) return;
  const double factor = rules->multiplier ? step.entities.attribute(enemy, *rules->multiplier) : 1;
  set_threat(npc, enemy.id, threat_of(npc, enemy.id, step) + (amount * factor), step);
}

void raise_to_top(const Entity& npc, const Entity& enemy, const Step& step) {
  double top = 0;
  for (const Threat& threat : table_of(npc, step)) top = std::max(top, threat.amount);
  set_threat(npc, enemy.id, top, step);
}

EntityId greatest_threat(const Entity& npc, EntityId present, const Step& step) {
  const ThreatRules* rules = threat_rules(npc, step);
  if (rules == nullptr) return present;
  const auto is_gone = [&](const Threat& threat) { return step.living(threat.enemy) == nullptr; };
  if (std::ranges::any_of(table_of(npc, step), is_gone))
    std::erase_if(step.entities.details.edit(npc).memory.edit().threat, is_gone);
  Threat best{present,
              present != EntityId::none ? threat_of(npc, present, step) * rules->margin : -1};
  for (const Threat& threat : table_of(npc, step)) {
    if (threat.amount > best.amount && can_fight(npc, *step.living(threat.enemy), step))
      best = threat;
  }
  return best.enemy;
}

void spread_healing_threat(const Step& step) {
  std::vector<Healing>& healings = step.entities.healings;
  if (healings.empty()) return;
  std::ranges::sort(healings, {}, [](const Healing& one) {
    return std::tuple(one.healed, one.healer, one.amount);
  });
  for (const Slot slot : step.lists().directed) {
    const Entity& npc = step.entities[slot];
    const ThreatRules* rules = threat_rules(npc, step);
    if (rules == nullptr || rules->healing == 0) continue;
    // A copy, since the healers join the table.
    for (const Threat& threat : std::vector(table_of(npc, step))) {
      for (const Healing& healing :
           std::ranges::equal_range(healings, threat.enemy, {}, &Healing::healed)) {
        const Entity* healer = step.living(healing.healer);
        if (healer != nullptr && step.state.stance(npc, *healer) == Stance::hostile)
          add_threat(npc, *healer, static_cast<double>(healing.amount.count) * rules->healing,
                     step);
      }
    }
  }
  healings.clear();
}

}  // namespace riposte
