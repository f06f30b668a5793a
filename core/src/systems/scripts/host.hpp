// What one call of a handler can search for, and where it keeps what it changes until it returns.
#pragma once

#include "systems/scripts/reader.hpp"
#include "systems/step.hpp"

namespace riposte {

class CallHost final : public ScriptHost {
 public:
  /// Borrows them all.
  CallHost(const WorldReader& reader, const Step& step, CallMemory& memory,
           std::vector<std::string>* trace)
      : reader_(reader), step_(step), memory_(memory), trace_(trace), random_(step.state.random) {
    memory.writes.clear();
    memory.requests.clear();
  }

  std::span<const EntityId> find(const Area* area) override;
  [[nodiscard]] bool sees(EntityId observer, EntityId other) const override;
  [[nodiscard]] bool is_clear(Position from, Position to) const override;
  std::uint64_t draw() override { return random_.next(); }

  void set(const Variable& variable, EntityId unit, ScriptValue value) override {
    memory_.writes[{&variable, unit}] = std::move(value);
  }
  void ask(ScriptRequest request) override { memory_.requests.push_back(std::move(request)); }
  std::vector<std::string>* trace() override { return trace_; }

  /// For a call that has returned: keeps its variables and its random draws.
  void commit(const ScriptCall& call);

 private:
  const WorldReader& reader_;
  const Step& step_;
  CallMemory& memory_;
  std::vector<std::string>* trace_;
  Random random_;
};

}  // namespace riposte
