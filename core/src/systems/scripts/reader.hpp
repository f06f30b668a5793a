// What a handler or an expression can read of a world. It changes nothing, so any number of threads
// can use one between steps.
#pragma once

#include "state/history.hpp"
#include "state/state.hpp"
#include "systems/scripts/call.hpp"

namespace riposte {

/// Null if the list leaves it at its initial value.
const ScriptValue* find_value(const ScriptValues& values, std::string_view name);
void set_value(ScriptValues& values, const Variable& variable, ScriptValue value);

class WorldReader final : public ScriptReader {
 public:
  /// Borrows them all. It sees all but the cast's caster as they were `lag` 256ths of a tick ago.
  WorldReader(const State& state, const History& history, std::uint32_t cast,
              const StatusInstance* status, std::int64_t lag = 0, const CallMemory* call = nullptr)
      : state_(state),
        entities_(state.entities),
        history_(history),
        cast_(cast),
        status_(status),
        lag_(lag),
        call_(call) {}

  [[nodiscard]] const Game& game() const override { return entities_.game(); }
  [[nodiscard]] Tick now() const override { return state_.tick; }

  [[nodiscard]] ScriptValue read(EntityId unit, UnitField field) const override;
  [[nodiscard]] std::optional<double> attribute(EntityId unit, AttributeId id) const override;
  [[nodiscard]] std::optional<double> resource(EntityId unit, ResourceId id) const override;
  [[nodiscard]] Tags tags(EntityId unit) const override;
  [[nodiscard]] Traits traits(EntityId unit) const override;
  [[nodiscard]] Stance stance(EntityId unit, EntityId other) const override;
  [[nodiscard]] bool is_in_group(EntityId unit, std::string_view group) const override;
  [[nodiscard]] StatusTotal status(EntityId unit, StatusId id, EntityId caster) const override;
  [[nodiscard]] int rank(EntityId unit, SkillId skill) const override;
  [[nodiscard]] std::vector<SkillId> skills(EntityId unit) const override;
  [[nodiscard]] std::vector<StatusId> statuses(EntityId unit) const override;
  [[nodiscard]] Tick cooldown(EntityId unit, SkillId skill) const override;
  [[nodiscard]] double threat(EntityId npc, EntityId enemy) const override;

  [[nodiscard]] bool has(VariableScope scope) const override;
  [[nodiscard]] ScriptValue read(CastField field) const override;
  [[nodiscard]] ScriptValue read(StatusField field) const override;
  [[nodiscard]] const ScriptValue& get(const Variable& variable, EntityId unit) const override;

  /// The latest that has been recorded, and that is no later than the one that it sees.
  [[nodiscard]] RewindView then() const;
  [[nodiscard]] Pose pose_of(const Entity& entity) const;

 private:
  [[nodiscard]] const CastRecord* record() const;
  [[nodiscard]] double seconds(Tick ticks) const {
    return static_cast<double>(ticks.count) / game().tick_rate;
  }

  const State& state_;
  const Entities& entities_;
  const History& history_;
  std::uint32_t cast_;
  const StatusInstance* status_;
  std::int64_t lag_;
  const CallMemory* call_;  ///< Whose writes it reads back.
};

}  // namespace riposte
