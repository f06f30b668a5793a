#include "script/program.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/values.hpp"

namespace riposte::script {
namespace {

constexpr int steps_to_call = 50;
constexpr int steps_of_expression = 1000;

/// What a program's machines borrow.
struct Compiled {
  Sources sources;
  Vocabulary names;
};

struct CachedMachine {
  std::weak_ptr<const Compiled> owner;
  const Compiled* key = nullptr;
  std::unique_ptr<Machine> machine;
};

/// This thread's. Those of games that have gone are dropped whenever another is made.
Machine& machine_for(const std::shared_ptr<const Compiled>& compiled) {
  static thread_local std::vector<CachedMachine> machines;
  for (const CachedMachine& cached : machines) {
    if (cached.key == compiled.get() && !cached.owner.expired()) return *cached.machine;
  }
  std::erase_if(machines, [](const CachedMachine& cached) { return cached.owner.expired(); });
  std::vector<Mistake> none;
  return *machines
              .emplace_back(CachedMachine{
                  compiled, compiled.get(),
                  std::make_unique<Machine>(compiled->sources, compiled->names, none)})
              .machine;
}

class LuaProgram final : public ScriptProgram {
 public:
  explicit LuaProgram(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

  tl::expected<void, ScriptError> call(std::size_t handler, ScriptEvent& event,
                                       const ScriptReader& reader, ScriptHost& host,
                                       int& steps) const override {
    Machine& machine = machine_for(compiled_);
    machine.steps = steps - steps_to_call;
    machine.reading = &reader;
    machine.acting = &host;
    machine.event = &event;
    machine.hook = handlers[handler].hook;
    lua_rawgeti(machine.lua, LUA_REGISTRYINDEX, machine.declared.functions[handler]);
    lua_rawgeti(machine.lua, LUA_REGISTRYINDEX, machine.event_object);
    auto result = machine.run(1, 0);
    steps = static_cast<int>(std::max<std::int64_t>(machine.steps, 0));
    return result;
  }

  [[nodiscard]] tl::expected<double, ScriptError> evaluate(
      ExpressionId expression, const ScriptEvent& event,
      const ScriptReader& reader) const override {
    const auto id = static_cast<std::size_t>(expression);
    Machine& machine = machine_for(compiled_);
    lua_State* lua = machine.lua;
    machine.steps = steps_of_expression;
    machine.reading = &reader;
    machine.acting = nullptr;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, machine.declared.expressions[id]);
    push_unit(lua, event.caster);
    push_unit(lua, event.target);
    for (const auto& [scope, object] : {std::pair(VariableScope::cast, machine.cast_object),
                                        std::pair(VariableScope::status, machine.status_object)}) {
      if (reader.has(scope)) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, object);
      } else {
        lua_pushnil(lua);
      }
    }
    lua_pushinteger(lua, event.rank);
    push_number(lua, std::round(event.distance) / 1000);
    if (auto result = machine.run(6, 1); !result) return tl::unexpected(std::move(result.error()));
    auto value = result_of(lua, compiled_->sources.expressions[id]);
    lua_pop(lua, 1);
    return value;
  }

 private:
  static tl::expected<double, ScriptError> result_of(lua_State* lua,
                                                     const ExpressionSource& source) {
    if (source.condition && lua_type(lua, -1) == LUA_TNUMBER) return lua_tonumber(lua, -1) != 0;
    if (source.condition || lua_isboolean(lua, -1)) return lua_toboolean(lua, -1);
    if (lua_type(lua, -1) == LUA_TNUMBER && std::isfinite(lua_tonumber(lua, -1)))
      return std::clamp(lua_tonumber(lua, -1), -max_script_number, max_script_number);
    return tl::unexpected(
        ScriptError{source.place.file, source.place.line,
                    fmt::format("it must give a number, not {}", describe_value(lua, -1, true))});
  }

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace

std::shared_ptr<const ScriptProgram> compile(Sources sources, const Game& game,
                                             std::vector<Mistake>& mistakes) {
  Vocabulary names(game, std::move(sources.tags));
  const auto compiled =
      std::make_shared<const Compiled>(Compiled{std::move(sources), std::move(names)});
  Machine machine(compiled->sources, compiled->names, mistakes);
  auto program = std::make_shared<LuaProgram>(compiled);
  program->handlers = std::move(machine.declared.handlers);
  program->timers = std::move(machine.declared.timers);
  for (const ExpressionSource& expression : compiled->sources.expressions)
    program->expressions.push_back(expression.place);
  program->language = language();
  return program;
}

std::string_view language() { return LUA_RELEASE; }

std::vector<std::string> api_names() {
  ApiNames names;
  for (const auto list :
       {list_library, list_declarations, list_objects, list_units, list_functions})
    list(names);
  return names;
}

}  // namespace riposte::script
