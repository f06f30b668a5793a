// A frozen table is empty, so that every write to it reaches its metatable. What it held is in
// another table, which is that metatable's `__index`.
#include <set>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/bytecode.hpp"
#include "script/values.hpp"

namespace riposte::script {
namespace {

constexpr std::string_view use_variables =
    "a handler keeps nothing between calls, so declare a variable in the game file";

int refuse_write(Machine& machine) {
  machine.fail(
      fmt::format("it changes a global, or a table that all calls share; {}", use_variables));
}

int frozen_length(lua_State* lua) {
  push_contents(lua, 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(lua_rawlen(lua, -1)));
  return 1;
}

class Freezer {
 public:
  Freezer(Machine& machine, int globals)
      : machine_(machine), lua_(machine.lua), globals_(globals), waiting_(lua_gettop(lua_)) {}

  void run() {
    count_ = static_cast<lua_Integer>(lua_rawlen(lua_, waiting_));
    for (lua_Integer next = 1; next <= count_; ++next) {
      const int type = lua_rawgeti(lua_, waiting_, next);
      if (seen_.insert(lua_topointer(lua_, -1)).second)
        type == LUA_TTABLE ? freeze_table() : check_function();
      lua_settop(lua_, waiting_);
    }
    for (const auto& [file, line, message] : mistakes_) machine_.complain({file, line, message});
  }

 private:
  void follow(int index) {
    if (!lua_istable(lua_, index) && !lua_isfunction(lua_, index)) return;
    lua_pushvalue(lua_, index);
    lua_rawseti(lua_, waiting_, ++count_);
  }

  void freeze_table() {
    const int table = lua_gettop(lua_);
    // A list keeps its length only if its elements are in the array part.
    int listed = 0;
    for (; lua_rawgeti(lua_, table, listed + 1) != LUA_TNIL; ++listed) lua_pop(lua_, 1);
    lua_settop(lua_, table);
    lua_createtable(lua_, listed, 0);
    const int contents = table + 1;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      follow(-2);
      follow(-1);
      lua_pushvalue(lua_, -2);
      lua_insert(lua_, -2);
      lua_rawset(lua_, contents);
      lua_pushvalue(lua_, -1);
      lua_pushnil(lua_);
      lua_rawset(lua_, table);
    }
    lua_createtable(lua_, 0, 3);
    lua_pushvalue(lua_, contents);
    lua_setfield(lua_, -2, "__index");
    set_functions(lua_, std::array<Function, 2>{
                            {{"__newindex", native<refuse_write>}, {"__len", frozen_length}}});
    lua_setmetatable(lua_, table);
  }

  bool is_global(const std::string& name) {
    const bool found = lua_getfield(lua_, globals_, name.c_str()) != LUA_TNIL;
    lua_pop(lua_, 1);
    return found;
  }

  std::string unknown_global(const std::string& name) {
    std::set<std::string_view> known{"caster", "target", "cast", "rank"};
    push_contents(lua_, globals_);
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      if (lua_type(lua_, -2) == LUA_TSTRING) known.insert(lua_tostring(lua_, -2));
    }
    lua_pop(lua_, 1);
    if (known.erase(name) > 0)
      return fmt::format("only an expression has {0}; in a handler, it is e.{0}", name);
    return unknown_name("global", name, std::vector(known.begin(), known.end()));
  }

  std::string problem_of(OuterUse::Kind kind, const std::string& name) {
    if (kind == OuterUse::Kind::reads_global) return unknown_global(name);
    return kind == OuterUse::Kind::writes_global
               ? fmt::format("this writes the global {}, which may lack a `local`; {}", name,
                             use_variables)
               : fmt::format("this changes {}, which all calls share; {}", name, use_variables);
  }

  void check_function() {
    if (lua_iscfunction(lua_, -1) != 0) {
      if (is_iterator(lua_tocfunction(lua_, -1)))
        mistakes_.emplace(machine_.sources.files.back().path, 0,
                          fmt::format("a file keeps what pairs has returned; {}", use_variables));
      return;
    }
    for (int i = 1; lua_getupvalue(lua_, -1, i) != nullptr; ++i) {
      follow(-1);
      lua_pop(lua_, 1);
    }
    lua_Debug function;
    lua_pushvalue(lua_, -1);
    lua_getinfo(lua_, ">S", &function);
    for (const auto& [kind, name, line] : outer_uses(lua_)) {
      if (kind == OuterUse::Kind::reads_global && is_global(name)) continue;
      const ScriptError place = machine_.place_of(function.source, line);
      if (mistakes_.size() < 200) mistakes_.emplace(place.file, place.line, problem_of(kind, name));
    }
  }

  Machine& machine_;
  lua_State* lua_;
  int globals_;
  int waiting_;  ///< A list of all that it has met.
  lua_Integer count_ = 0;
  std::set<const void*> seen_;
  std::set<std::tuple<std::string, int, std::string>> mistakes_;
};

}  // namespace

void freeze(Machine& machine, int globals) {
  Freezer(machine, globals).run();
  lua_pop(machine.lua, 1);
}

}  // namespace riposte::script
