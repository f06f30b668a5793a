#include "systems/spawns/summons.hpp"

#include "systems/ai/npcs.hpp"
#include "systems/casts/kit.hpp"
#include "systems/spawns/life.hpp"
#include "systems/spawns/spawning.hpp"
#include "systems/statuses/statuses.hpp"
#include "systems/vision/targeting.hpp"

namespace riposte {
namespace {

/// How far from where it was called one can appear, to find room.
constexpr std::int64_t room_range = 5000;

void remove_expired(Step& step) {
  for (const Slot slot : step.lists().tenured) {
    const Tenure& tenure = *step.entities.details[slot].tenure;
    const auto is_due = [&](std::optional<Tick> time) { return time && *time <= step.now(); };
    if (is_due(tenure.leaves) || is_due(tenure.decays)) remove_entity(step.entities[slot], step);
  }
  for (const Slot slot : step.lists().tenured) {
    const EntityId owner = step.entities.owner_of(slot);
    if (owner != EntityId::none && step.entities.find(owner) == nullptr)
      remove_entity(step.entities[slot], step);
  }
}

/// Each time is rounded to its own nearest tick, so that rounding never adds up.
bool is_due(const Wave& wave, Duration first, const Step& step) {
  const Tick elapsed = step.now() - Tick{1};
  const std::int64_t elapsed_ms = elapsed.count * 1000 / step.game.tick_rate;
  const auto since = static_cast<double>(elapsed_ms - first.count());
  const std::int64_t time =
      wave.every > Duration{}
          ? rounded<std::int64_t>(since / static_cast<double>(wave.every.count()), INT32_MAX)
          : 0;
  return time < wave.times.value_or(INT32_MAX) &&
         step.game.ticks(first + (wave.every * time)) == elapsed;
}

void schedule_waves(const Step& step) {
  const Source nobody{.cast = {EntityId::none, no_skill}};
  for (const Wave& wave : step.game.waves) {
    for (std::int64_t i = 0; const ArchetypeId archetype : wave.archetypes) {
      if (is_due(wave, wave.first + (wave.interval * i++), step) &&
          step.numbers(nobody).holds(wave.when))
        schedule_spawn({.spawn = {archetype, wave.team, wave.pose, true},
                        .source = nobody,
                        .march = wave.march},
                       step);
    }
  }
}

/// The oldest of its owner's by that skill leave, until there is room for one more.
void make_way(const PendingSpawn& pending, EntityId owner, Step& step) {
  std::vector<EntityId> others;
  for (const Slot slot : step.lists().tenured) {
    const Tenure& tenure = *step.entities.details[slot].tenure;
    if (tenure.owner == owner && tenure.skill == pending.source.cast.skill &&
        step.entities[slot].alive())
      others.push_back(step.entities[slot].id);
  }
  std::ranges::sort(others, std::greater());
  for (; std::ssize(others) >= pending.most; others.pop_back())
    remove_entity(*step.entities.find(others.back()), step);
}

std::optional<Refusal> find_room(Spawn& spawn, const Step& step) {
  const std::optional<Refusal> refusal = check_spawn(spawn, step);
  if (!spawn.pose || (refusal != Refusal::blocked && refusal != Refusal::out_of_world))
    return refusal;
  const Entity* owner = step.entities.find(spawn.owner);
  const Position wanted = step.terrain.clamped(spawn.pose->at);
  const auto room =
      Navigator(step.terrain, step.rules[spawn.archetype].walker)
          .room_within(wanted, owner != nullptr ? step.pose(*owner).at : wanted, room_range);
  if (room) spawn.pose->at = room->at;
  return check_spawn(spawn, step);
}

void create(PendingSpawn& pending, Step& step) {
  Entity& entity = announce_entity(pending.spawn, no_command, step);
  Details& details = step.entities.details.edit(entity);
  Tenure& tenure = details.tenure.edit();
  tenure.by_game = true;
  tenure.skill = pending.source.cast.skill;
  tenure.commandable = pending.commandable && tenure.owner != EntityId::none;
  tenure.copy = pending.health.has_value();
  if (!pending.variables.empty()) details.extras.edit().variables = std::move(pending.variables);
  if (pending.health) {
    for (const SkillSlot& known : pending.skills)
      slot_for(step.entities.casters.edit(entity), known.skill).rank = known.rank;
    entity.health = std::max(*pending.health, 1_hp);
    settle_health(entity, step.entities);
  }
  set_march(entity, std::move(pending.march), step);
  for (const StatusId status : pending.statuses)
    give_status(entity, status, pending.source, std::nullopt, step);
}

}  // namespace

bool schedule_spawn(PendingSpawn pending, const Step& step) {
  std::vector<PendingSpawn>& waiting = step.state.pending_spawns;
  if (std::ssize(waiting) >= step.game.max_spawned) return false;
  Spawn& spawn = pending.spawn;
  spawn.owner = step.credit_of(spawn.owner, step.entities.find(spawn.owner));
  if (spawn.pose) spawn.pose = {step.terrain.clamped(spawn.pose->at), normalized(spawn.pose->yaw)};
  waiting.push_back(std::move(pending));
  return true;
}

void copy_into(PendingSpawn& pending, const Entity& original, const Step& step) {
  pending.spawn.archetype = original.archetype;
  const AttributeValues& own = step.entities.details[original].base_attributes;
  pending.spawn.attributes.insert(pending.spawn.attributes.begin(), own.begin(), own.end());
  pending.health = original.alive() ? original.health : max_health;
  for (const SkillSlot& known : step.entities.casters[original].skills)
    pending.skills.push_back({known.skill, known.rank});
}

void call_summons(const Summon& summon, const CastState& casting, const StrikeContext& context,
                  const Step& step) {
  if (context.caster == nullptr) return;
  const Aim aim = context.strike.at_caster ? Aim::self : step.game[casting.skill()].aim;
  const Entity* subject = aim == Aim::unit ? step.entities.find(casting.target) : context.caster;
  if (subject != nullptr && subject != context.caster && subject->alive() &&
      has_lost_sight(casting, *subject, step))
    subject = nullptr;
  if (subject == nullptr && !summon.archetype) return;
  const Numbers& numbers = context.numbers;
  PendingSpawn pending{
      .spawn = {.team = casting.source.team, .npc = true, .owner = context.caster->id},
      .source = casting.source,
      .commandable = summon.commandable,
      .most = summon.most ? std::max(numbers(*summon.most), 1) : 0,
      .statuses = summon.statuses};
  if (summon.lasts)
    pending.spawn.lasts = Duration(
        std::max<std::int64_t>(rounded(numbers.exactly(*summon.lasts), max_duration.count()), 1));
  if (summon.archetype) {
    pending.spawn.archetype = *summon.archetype;
  } else {
    copy_into(pending, *subject, step);
  }
  // They stand in a ring, unless one is called to a point.
  const int count = numbers(summon.count);
  const double own = step.rules[pending.spawn.archetype].mobility.hull.radius;
  const bool at_point = aim == Aim::point || subject == nullptr;
  const double ring =
      at_point && count == 1
          ? 0
          : std::max(own + (at_point ? 0 : step.hull(*subject).radius), own * count / 3);
  for (int i = 0; i < count; ++i) {
    const Angle turn((full_turn.count / 4) + (full_turn.count * i / count));
    const Position center = at_point ? casting.aim.at : step.pose(*subject).at;
    pending.spawn.pose = {shifted(center, rotation(normalized(casting.aim.yaw + turn)).forward() *
                                              std::min(ring, real(max_reach))),
                          casting.aim.yaw};
    if (schedule_spawn(pending, step)) continue;
    step.events.emplace_back(LimitReached{casting.source.cast, Refusal::world_full});
    return;
  }
}

void spawn_scheduled(Step& step) {
  remove_expired(step);
  schedule_waves(step);
  if (step.state.pending_spawns.empty()) return;
  int made = 0;
  for (const Slot slot : step.lists().tenured)
    made += step.entities.details[slot].tenure->by_game ? 1 : 0;
  std::optional<LimitReached> last_limit;
  for (PendingSpawn& pending : std::exchange(step.state.pending_spawns, {})) {
    const std::optional<Refusal> refusal =
        made >= step.game.max_spawned ? Refusal::world_full : find_room(pending.spawn, step);
    if (!refusal) {
      if (pending.most > 0) make_way(pending, pending.spawn.owner, step);
      create(pending, step);
      ++made;
    } else if (const LimitReached limit{pending.source.cast, *refusal};
               refusal != Refusal::unknown_entity && std::exchange(last_limit, limit) != limit) {
      step.events.emplace_back(limit);
    }
  }
}

}  // namespace riposte
