// One Lua state with a game's scripts loaded, and the budget of the call that it is in. Since no
// call leaves anything behind, a thread uses the same one for all of that game's rooms.
#pragma once

#include <exception>
#include <span>

#include <lua.hpp>

#include "script/program.hpp"
#include "script/vocabulary.hpp"

namespace riposte::script {

/// Of a string, which can hold a player's whole message.
inline constexpr std::size_t max_string = 2 * max_signal;
/// Of a function's arguments, or of its results.
inline constexpr int max_values = 250;

/// What the files have declared, in order.
struct Declared {
  std::vector<ScriptHandler> handlers;
  std::vector<std::string> timers;
  std::vector<int> functions;    ///< By handler, in the registry.
  std::vector<int> expressions;  ///< The same.
};

class Machine {
 public:
  /// Borrows both. It runs the files, and adds their mistakes to those.
  Machine(const Sources& sources, const Vocabulary& names, std::vector<Mistake>& mistakes);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { lua_close(lua); }

  static Machine& of(lua_State* lua) { return **static_cast<Machine**>(lua_getextraspace(lua)); }

  /// Calls the function that lies under that many arguments, within `steps`.
  tl::expected<void, ScriptError> run(int arguments, int results);

  /// These two end the call with an error.
  [[noreturn]] void fail(std::string_view message) const;
  void charge(std::size_t cost) {
    steps -= static_cast<std::int64_t>(cost);
    if (steps < 0) [[unlikely]]
      fail_budget();
  }

  // These fail while the files load, and the second in an expression too.
  [[nodiscard]] const ScriptReader& world() const;
  [[nodiscard]] ScriptHost& host() const;
  /// Null unless somebody wants to know what the call does.
  [[nodiscard]] std::vector<std::string>* trace() const {
    return acting != nullptr ? acting->trace() : nullptr;
  }

  /// Of a line in one of Lua's chunks.
  [[nodiscard]] ScriptError place_of(std::string_view chunk, int line) const;
  /// Of the line that is running.
  [[nodiscard]] ScriptError here() const;
  /// While the files load: notes a mistake, and goes on.
  void complain(ScriptError error);

  const Sources& sources;
  const Vocabulary& names;
  lua_State* lua = nullptr;
  Declared declared;
  // In the registry.
  int event_object = LUA_NOREF;
  int cast_object = LUA_NOREF;
  int status_object = LUA_NOREF;
  int utf8_length = LUA_NOREF;

  // Of the call that it is in.
  std::int64_t steps = 0;
  const ScriptReader* reading = nullptr;
  ScriptHost* acting = nullptr;
  ScriptEvent* event = nullptr;
  Hook hook{};
  std::exception_ptr escaped;  ///< One of C++'s, which Lua would otherwise swallow.

 private:
  static void* allocate(void* machine, void* block, std::size_t old_size, std::size_t size);
  static void count_steps(lua_State* lua, lua_Debug* event);
  static int note_error(lua_State* lua);
  [[noreturn]] void fail_budget() const;
  void load_files();
  /// Leaves its results on the stack, if it has no mistake.
  bool load(std::string_view text, const std::string& chunk, int results);
  ScriptError take_error(int status);

  std::vector<Mistake>* mistakes_;  ///< Null once the files have loaded.
  std::size_t bytes_ = 0;
  ScriptError failed_at_;
  bool long_string_ = false;
};

/// As Lua calls it.
template <int (*function)(Machine&)>
int native(lua_State* lua) {
  Machine& machine = Machine::of(lua);
  try {
    return function(machine);
  } catch (const std::exception&) {
    machine.escaped = std::current_exception();
    throw;
  }
}

struct Function {
  const char* name;
  lua_CFunction call;
};

/// Into the table on top of the stack.
inline void set_functions(lua_State* lua, std::span<const Function> functions) {
  for (const auto& [name, call] : functions) {
    lua_pushcfunction(lua, call);
    lua_setfield(lua, -2, name);
  }
}

}  // namespace riposte::script
