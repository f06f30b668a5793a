// A world's entities, as columns by slot. A phase reads only the columns that it needs, and visits
// only the entities on its worklist.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "geometry/body.hpp"
#include "geometry/stride.hpp"
#include "rules/rules.hpp"
#include "state/columns.hpp"
#include "state/components.hpp"
#include "state/entity_table.hpp"
#include "state/slot_set.hpp"

namespace riposte {

/// Who needs each phase. Whatever gives an entity work puts it on the list, and the phase takes it
/// off when it finds none, so a list may hold too many unless it is marked exact. None is stored.
struct Worklists {
  SlotSet casting;
  SlotSet queued;       ///< Exact: those with a queued cast.
  SlotSet with_orders;  ///< NPCs, and those with an attack order or a queued cast.
  SlotSet moving;       ///< Those that may do other than stand or walk along their heading.
  SlotSet searching;    ///< Those that wait for a path.
  SlotSet solid;        ///< Exact.
  SlotSet posing;       ///< Those that may have a collider away from its rest.
  SlotSet with_statuses;
  SlotSet unsettled;       ///< Exact: those whose statuses have changed since they were settled.
  SlotSet with_resources;  ///< Exact.
  SlotSet respawning;
  SlotSet changed;        ///< Those that have been placed, or whose `Profile` may have changed.
  SlotSet sight_changed;  ///< Those that may see more than they did, other than by walking.
  SlotSet tenured;        ///< Exact: those that have a `Tenure`.
  SlotSet directed;       ///< Exact: those that use their `NpcMemory`.
  SlotSet stopped;        ///< Those in hit-stop.
  SlotSet rescaling;      ///< Exact: the unsettled that keep their share of health.
};

/// A heal in this tick, which makes threat.
struct Healing {
  EntityId healed{};
  EntityId healer{};
  Health amount;
};

class Entities : public EntityTable {
 public:
  /// Borrows the rules. Each entity of the table must then be given its state, and enlisted.
  explicit Entities(const Rules& rules, EntityTable table = {});

  /// With a fresh id, and blank but for its archetype's skills. This can move every entity.
  Entity& add(ArchetypeId archetype);
  void remove(Entity& entity);
  /// Puts it on each worklist on which its state may call for it.
  void enlist(const Entity& entity);
  /// After a change to its tenure or its march.
  void relist(const Entity& entity);
  void note_relations() {
    teams_decide = false;
    has_had_relations = true;
  }
  /// What a step reads of entities that only walk.
  void list_memory(WorkingSet& set) const;

  [[nodiscard]] const Rules& rules() const { return *rules_; }
  [[nodiscard]] const Game& game() const { return *rules_->game; }

  [[nodiscard]] double attribute(SlotRef at, AttributeId id) const {
    return attributes[at][index_of(id)];
  }
  [[nodiscard]] Health full_health(SlotRef at) const {
    return Health(std::max<std::int64_t>(
        rounded(attribute(at, AttributeId::max_health), max_health.count), 1));
  }
  /// Null if it has none under way.
  [[nodiscard]] const CastState* cast_of(SlotRef at) const {
    return lists.casting.contains(at) && casters[at].cast ? &casters[at].cast : nullptr;
  }
  [[nodiscard]] bool busy(SlotRef at, Tick now) const {
    const CastState* cast = cast_of(at);
    return cast != nullptr && now < cast->timing.ends;
  }
  [[nodiscard]] bool guarding(const Entity& entity, Tick now) const {
    return (entity.guard_held || entity.has(Trait::block_stun)) && entity.able(now) &&
           !busy(entity, now);
  }
  /// None unless it is a summon.
  [[nodiscard]] EntityId owner_of(SlotRef at) const {
    return lists.tenured.contains(at) ? details[at].tenure->owner : EntityId::none;
  }
  /// For its own formulas.
  [[nodiscard]] Numbers numbers(const Entity& entity, int rank = 1) const {
    return {game(), rank, attributes[entity], {}, 1, {evaluator, entity.id}};
  }
  /// Its first collider, as it would stand in that pose.
  [[nodiscard]] Body body(const Entity& entity, Pose where) const {
    return carried(game()[entity.archetype].colliders.front().body, where);
  }
  [[nodiscard]] Body body(const Entity& entity) const { return body(entity, pose[entity]); }

  // A new column also goes in `for_each_column`, and in storage/state_fields.hpp if it is stored.
  SlotColumn<Pose> pose;
  SlotColumn<Heading> heading;
  SlotColumn<Remainder> remainder;
  SlotColumn<int> saved_strides;
  SlotColumn<std::optional<Angle>> turning_to;
  SlotColumn<ColliderSet> colliders_on;
  SlotColumn<AttackOrder> attack_order;
  SlotColumn<Fractions> fractions;
  SlotRows<std::int64_t> resources;  ///< By pool, in 1/1000ths of a unit times the tick rate.
  ComponentPool<Caster> casters;
  ComponentPool<std::vector<StatusInstance>> statuses;
  ComponentPool<Details> details;

  // These follow from the rest, or last only for a tick, and are not stored.
  SlotRows<double> attributes;  ///< As of its last settling.
  SlotColumn<Speed> speed;      ///< The same.
  SlotColumn<Pace> pace;
  SlotColumn<Tick> statuses_due;  ///< None of its statuses pulses or ends sooner.
  SlotColumn<Pose> pose_before;   ///< At the start of this tick, or where it has been placed since.
  SlotColumn<std::vector<QueuedStride>> strides;  ///< This tick's.
  SlotColumn<FloorHint> floor_hint;
  Worklists lists;
  // These two only save looking for owners and relations, so they are not stored.
  bool teams_decide = true;  ///< There has been no summon, group or relation.
  bool has_had_relations = false;
  bool relations_changed = false;  ///< Since attack orders were last checked, within this tick.
  /// At least those with an order to attack each target. It is made only when a command needs it.
  std::optional<std::unordered_multimap<EntityId, Slot>> attackers;
  std::vector<Healing> healings;
  const Evaluator* evaluator = nullptr;  ///< Its world sets this, if the game has scripts.

 private:
  static void for_each_column(auto& entities, const auto& visit);

  const Rules* rules_;
};

}  // namespace riposte
