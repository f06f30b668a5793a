// Checks a stored world before it is built. It must pass every state that a world can reach, which
// tests/server/round_trip_test.cpp tries with the most extreme values that each action takes.
#include <algorithm>
#include <map>
#include <set>

#include "rules/rewind.hpp"
#include "storage/world_fields.hpp"
#include "systems/casts/kit.hpp"

namespace riposte::storage {
namespace {

/// Keeps each number far enough from its type's end that no step can overflow it.
struct InRange {
  bool operator()(Length length) const { return within(length.count, 1'050'000'000); }
  bool operator()(Angle angle) const { return within(angle.count, 1'000'000'000); }
  bool operator()(Tick tick) const { return within(tick.count, last_tick.count); }
  bool operator()(Health health) const { return Health{} <= health && health <= max_health; }
  bool operator()(double number) const { return std::abs(number) <= 1e30; }
  /// A world takes any wall that passes its own check.
  bool operator()(const Wall& wall) const { return check(wall).empty(); }
  bool operator()(const WallChange& change) const {
    return change.before.points.empty() || (*this)(change.before);
  }
  bool operator()(const SetWall& change) const {
    return change.wall.points.empty() || (*this)(change.wall);
  }
  /// Its way can be longer than the world is wide.
  bool operator()(Journey journey) const {
    return std::exchange(journey.nearest, {}) >= Length{} && members(journey);
  }
  bool operator()(StatusInstance held) const {
    const Tick ends = std::exchange(held.ends, std::nullopt).value_or(Tick{});
    return within(ends.count, last_unbounded_tick.count) && members(held);
  }

  template <class Value>
  bool operator()(const Value& value) const {
    if constexpr (std::is_scalar_v<Value> || is_a<Value, Quantity> ||
                  is_a<Value, std::chrono::duration>) {
      return true;
    } else if constexpr (is_a<Value, std::optional>) {
      return !value || (*this)(*value);
    } else if constexpr (is_a<Value, CopyOnWrite>) {
      return (*this)(*value);
    } else if constexpr (is_a<Value, std::variant>) {
      return std::visit(*this, value);
    } else if constexpr (std::ranges::range<Value>) {
      return std::ranges::all_of(value, *this);
    } else {
      return members(value);
    }
  }

  template <class Struct>
  [[nodiscard]] bool members(const Struct& value) const {
    return [&]<class... Listed>(Fields<Listed...>) {
      return ((*this)(Listed::of(value)) && ...);
    }(FieldsOf<Struct>());
  }

  static bool within(std::int64_t number, std::int64_t most) {
    return -most <= number && number <= most;
  }
};

class Soundness {
 public:
  Soundness(const WorldRecord& world, const Game& game)
      : world_(world),
        globals_(world.globals),
        game_(game),
        slots_(world.entities.size() + globals_.vacant_slots.size()),
        depth_(std::min(history_depth(game), globals_.tick)) {
    for (const EntityRecord& entity : world.entities) by_id_.emplace(entity.id, &entity);
    for (const DepartedRecord& gone : globals_.departed) departed_.insert(gone.entity);
  }

  [[nodiscard]] bool holds() const {
    return globals_.tick >= Tick{} && slots_fit() && all(world_.entities) &&
           all(globals_.departed) && all(globals_.triggered_casts) && all(globals_.zones) &&
           all(globals_.projectiles) && frames_fit() && all(world_.past.contacts) &&
           all(world_.past.assists) && all(globals_.pending_spawns) && all(globals_.cast_records) &&
           fits(globals_.scripts) && all(globals_.group_relations) &&
           std::ranges::is_sorted(globals_.group_relations, {}, &GroupRelation::key);
  }

  [[nodiscard]] bool holds_in_part() const {
    return by_id_.size() == world_.entities.size() && all(world_.entities) &&
           all(globals_.departed) && all(globals_.pending_spawns) && all(globals_.cast_records) &&
           fits(globals_.scripts);
  }

 private:
  template <class Items>
  [[nodiscard]] bool all(const Items& items) const {
    return std::ranges::all_of(items, [&](const auto& item) { return fits(item); });
  }

  /// Each is either vacant or one entity's.
  [[nodiscard]] bool slots_fit() const {
    std::vector<Slot> slots = globals_.vacant_slots;
    for (const EntityRecord& entity : world_.entities) slots.push_back(entity.slot);
    std::ranges::sort(slots);
    return by_id_.size() == world_.entities.size() &&
           std::ranges::adjacent_find(slots) == slots.end() &&
           (slots.empty() || slots.back() < slots_);
  }

  /// Each entity is in its slot in every frame since it was placed, and the last has no others.
  [[nodiscard]] bool frames_fit() const {
    const std::vector<FrameRecord>& frames = world_.past.frames;
    if (std::ssize(frames) != depth_.count + 1) return false;
    if (!std::ranges::is_sorted(frames, {}, &FrameRecord::slot_count) ||
        frames.back().slot_count != slots_)
      return false;
    Tick tick = globals_.tick - depth_;
    for (const FrameRecord& frame : frames) {
      std::vector<const PoseRecord*> by_slot(slots_);
      for (const PoseRecord& pose : frame.entities) {
        if (pose.slot >= frame.slot_count || !fits(pose.archetype)) return false;
        by_slot[pose.slot] = &pose;
      }
      for (const EntityRecord& entity : world_.entities) {
        const PoseRecord* pose = by_slot[entity.slot];
        if (entity.placed <= tick &&
            (pose == nullptr || pose->id != entity.id || pose->archetype != entity.archetype))
          return false;
      }
      tick += Tick{1};
    }
    return frames.back().entities.size() == world_.entities.size();
  }

  [[nodiscard]] bool fits(ArchetypeId id) const { return index_of(id) < game_.archetypes.size(); }
  [[nodiscard]] bool fits(SkillId skill) const { return index_of(skill) < game_.skills.size(); }
  [[nodiscard]] bool fits(TeamId team) const { return index_of(team) <= game_.teams.size(); }
  [[nodiscard]] bool fits(const std::pair<AttributeId, double>& attribute) const {
    return index_of(attribute.first) < game_.attributes.size();
  }
  [[nodiscard]] static bool fits(const GroupRelation& relation) {
    return relation.stance <= Stance::friendly;
  }
  [[nodiscard]] static bool fits(const OwnRelation& relation) {
    return relation.stance <= Stance::friendly;
  }
  [[nodiscard]] bool fits(const Affiliation& affiliation) const {
    return affiliation.groups.size() <= max_groups && std::ranges::is_sorted(affiliation.groups) &&
           affiliation.relations.size() <= max_own_relations && all(affiliation.relations);
  }
  [[nodiscard]] bool fits(const DepartedRecord& gone) const {
    return all(gone.attributes) && fits(gone.affiliation);
  }
  [[nodiscard]] bool fits(const AttackersRecord& assists) const {
    return by_id_.contains(assists.victim);
  }

  [[nodiscard]] bool fits(ColliderId collider) const {
    if (collider.entity == EntityId::none) return collider.index < game_.triggers.size();
    const auto owner = by_id_.find(collider.entity);
    return owner != by_id_.end() &&
           collider.index < game_[owner->second->archetype].colliders.size();
  }
  [[nodiscard]] bool fits(const std::pair<ColliderId, ColliderId>& contact) const {
    return fits(contact.first) && fits(contact.second) &&
           contact.first.entity != contact.second.entity;
  }

  [[nodiscard]] bool fits(const Source& source) const {
    const EntityId caster = source.cast.caster;
    return fits(source.team) &&
           (caster == EntityId::none || by_id_.contains(caster) || departed_.contains(caster));
  }

  [[nodiscard]] static bool fits(const StrikeWindow& window) {
    return is_fraction(window.excess) &&
           (window.times == 1 || (window.times > 1 && window.interval > Tick{}) ||
            window.times == 0);
  }
  /// Of a tick.
  [[nodiscard]] static bool is_fraction(std::int32_t parts) {
    return InRange::within(parts, millionths - 1);
  }

  [[nodiscard]] bool fits(StatusId id) const { return index_of(id) < game_.statuses.size(); }
  [[nodiscard]] bool fits(const PendingSpawn& pending) const {
    if (!fits(pending.spawn.archetype) || !fits(pending.spawn.team) ||
        !in_world(pending.spawn.pose.value_or(Pose{}).at))
      return false;
    const auto can_have = [&](const SkillSlot& known) {
      return fits(known.skill) && can_learn(game_[pending.spawn.archetype], game_[known.skill]) &&
             known.spent == 0;
    };
    return fits(pending.source) && all(pending.statuses) &&
           std::ranges::all_of(pending.skills, can_have);
  }
  [[nodiscard]] bool fits(const std::pair<const std::uint32_t, CastRecord>& record) const {
    return fits(record.second.cast.skill);
  }
  [[nodiscard]] bool fits(const ScriptState& scripts) const {
    const auto can_run = [&](const auto& timer) { return fits(timer.second.source); };
    return fits(scripts.winner.value_or(TeamId::none)) &&
           std::ranges::all_of(scripts.timers, can_run) &&
           (game_.scripts || (scripts.timers.empty() && scripts.commands.empty()));
  }

  [[nodiscard]] bool fits_lag(std::int64_t lag) const {
    return 0 <= lag && lag <= depth_.count * parts_of_tick;
  }

  [[nodiscard]] bool fits(const CastState& casting) const {
    const std::vector<StrikeWindow>& windows = casting.timing.windows;
    return fits(casting.skill()) && windows.size() <= game_[casting.skill()].strikes.size() &&
           all(windows) && fits_lag(casting.lag) && (windows.empty() || fits(casting.source));
  }

  template <class Kind>
  [[nodiscard]] bool delivers(const Source& source, std::uint32_t strike) const {
    return fits(source) && fits(source.cast.skill) &&
           strike < game_[source.cast.skill].strikes.size() &&
           std::holds_alternative<Kind>(game_[source.cast.skill].strikes[strike].delivery);
  }
  [[nodiscard]] bool fits(const ZoneState& zone) const {
    return delivers<Zone>(zone.source, zone.strike) && fits(zone.window);
  }
  [[nodiscard]] bool fits(const ProjectileState& shot) const {
    return delivers<Projectile>(shot.source, shot.strike) && fits_lag(shot.lag) &&
           shot.speed > Speed{};
  }

  [[nodiscard]] bool fits(const StatusInstance& held) const {
    return index_of(held.status) < game_.statuses.size() && fits(held.source) &&
           held.stacks <= max_count && is_fraction(held.excess) && is_fraction(held.owed) &&
           held.extras->share > 0 && held.extras->share <= 1 &&
           held.reacts_from.size() == game_[held.status].reactions.size() &&
           held.amounts.size() == game_[held.status].modifiers.size();
  }

  [[nodiscard]] bool fits_kit(const EntityRecord& entity) const {
    const Archetype& archetype = game_[entity.archetype];
    const auto knows = [&](SkillId skill) {
      return std::ranges::count(archetype.skills, skill, &KnownSkill::skill) > 0 ||
             std::ranges::count(entity.skills, skill, &SkillSlot::skill) > 0;
    };
    const auto can_have = [&](const SkillSlot& skill_slot) {
      return fits(skill_slot.skill) && can_learn(archetype, game_[skill_slot.skill]) &&
             is_fraction(skill_slot.owed) &&
             (skill_slot.spent == 0 || (skill_slot.spent > 0 && skill_slot.period > Tick{}));
    };
    const auto has_pool = [&](const auto& resource) {
      return std::ranges::count(archetype.pools, resource.first, &Pool::resource) > 0;
    };
    const std::optional<CastState>& casting = entity.casting;
    return std::ranges::all_of(entity.skills, can_have) &&
           std::ranges::all_of(entity.resources, has_pool) &&
           (entity.attack_order.skill == no_skill || fits(entity.attack_order.skill)) &&
           (!casting || (knows(casting->skill()) && fits(*casting) &&
                         casting->paid.size() == game_[casting->skill()].costs.size()));
  }

  [[nodiscard]] bool fits_stride(const EntityRecord& entity) const {
    const auto within = [](auto vector, std::int64_t limit) {
      return std::max(std::abs(std::int64_t{vector.x}), std::abs(std::int64_t{vector.z})) <= limit;
    };
    return within(entity.heading, heading_unit) &&
           within(entity.remainder, (heading_unit * game_.tick_rate) - 1);
  }

  [[nodiscard]] static bool fits_movement(const EntityRecord& entity) {
    const auto is_count = [](int count) { return 0 <= count && count <= 1'000'000; };
    const Journey& journey = entity.journey;
    const ForcedMove& forced = entity.forced_move;
    const bool leap_fits = forced.pull == 0 || (forced.pull > 0 && forced.left > Tick{} &&
                                                forced.pull <= INT64_MAX / 2 / forced.left.count);
    const Tick rebound = entity.extras->rebound.left;
    const bool rebound_fits =
        !forced.rebounds || (rebound > Tick{} && forced.pull <= INT64_MAX / 2 / rebound.count);
    return leap_fits && rebound_fits && (!journey.under_way() || journey.goal) &&
           std::ranges::all_of(std::array{journey.stalled, journey.retries, journey.in_vain,
                                          entity.fall.patience, entity.airtime.momentum.count},
                               is_count) &&
           InRange::within(entity.fall.rise.count, max_speed.count) &&
           InRange::within(entity.sidestep.side, 1);
  }

  [[nodiscard]] bool fits(const EntityRecord& entity) const {
    return EntityId::none < entity.id && entity.id <= globals_.last_entity &&
           fits(entity.archetype) && fits(entity.team) && in_world(entity.pose.at) &&
           entity.placed <= globals_.tick && all(entity.attributes) && fits_kit(entity) &&
           all(entity.statuses) && fits_stride(entity) && fits_movement(entity) &&
           fits(entity.extras->own_team.value_or(TeamId::none)) &&
           fits(entity.extras->affiliation) &&
           entity.memory->next <= entity.memory->march.waypoints.size();
  }

  const WorldRecord& world_;
  const GlobalsRecord& globals_;
  const Game& game_;
  std::size_t slots_;
  Tick depth_;  ///< Of its history so far.
  std::map<EntityId, const EntityRecord*> by_id_;
  std::set<EntityId> departed_;
};

}  // namespace

bool is_sound(const WorldRecord& world, const Game& game) {
  return InRange()(world) && Soundness(world, game).holds();
}

bool is_sound_part(const WorldRecord& part, const Game& game) {
  return InRange()(part) && Soundness(part, game).holds_in_part();
}

}  // namespace riposte::storage
