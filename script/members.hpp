// Finds what a key of one of the API's objects stands for, with one look in a Lua table.
#pragma once

#include "script/values.hpp"

namespace riposte::script {

enum class MemberKind : std::uint8_t { field, variable, attribute, resource, method };

struct FoundMember {
  MemberKind kind{};
  std::uint32_t index = 0;
};

/// Into the table on top of the stack. It replaces an earlier one, so a game's own names come last.
inline void add_member(lua_State* lua, std::string_view name, MemberKind kind, std::size_t index) {
  push_text(lua, name);
  lua_pushinteger(lua, static_cast<lua_Integer>((index << 8U) | static_cast<std::size_t>(kind)));
  lua_rawset(lua, -3);
}

inline void add_fields(lua_State* lua, const auto& fields) {
  for (std::size_t i = 0; i < fields.size(); ++i)
    add_member(lua, fields.at(i).name, MemberKind::field, i);
}

inline void add_variables(const Machine& machine, VariableScope scope) {
  const std::vector<Variable>& variables = machine.names.variables;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (variables[i].scope == scope)
      add_member(machine.lua, variables[i].name, MemberKind::variable, i);
  }
}

/// Replaces the table of members on top of the stack with a metatable, whose functions have it as
/// their upvalue.
inline void make_metatable(lua_State* lua, const char* name, lua_CFunction index,
                           lua_CFunction assign) {
  lua_createtable(lua, 0, 3);
  for (const auto& [key, function] :
       {std::pair("__index", index), std::pair("__newindex", assign)}) {
    lua_pushvalue(lua, -2);
    lua_pushcclosure(lua, function, 1);
    lua_setfield(lua, -2, key);
  }
  lua_pushstring(lua, name);
  lua_setfield(lua, -2, "__name");
  lua_remove(lua, -2);
}

[[noreturn]] void fail_member(Machine& machine, std::string_view what);
/// For a key that is assigned to. The holder is named as its variables are declared.
FoundMember find_variable(Machine& machine, std::string_view holder);

/// For a metamethod's key. A method is left on top of the stack.
inline FoundMember find_member(Machine& machine, std::string_view what) {
  lua_State* lua = machine.lua;
  lua_pushvalue(lua, 2);
  const int type = lua_rawget(lua, lua_upvalueindex(1));
  if (type == LUA_TFUNCTION) return {MemberKind::method};
  if (type == LUA_TNIL) fail_member(machine, what);
  const auto code = static_cast<std::uint64_t>(lua_tointeger(lua, -1));
  return {static_cast<MemberKind>(code & 255U), static_cast<std::uint32_t>(code >> 8U)};
}

inline void push_variable(Machine& machine, std::uint32_t variable, EntityId unit = {}) {
  const ScriptReader& world = machine.world();
  push_value(machine.lua, world.get(world.game().variables[variable], unit));
}

}  // namespace riposte::script
