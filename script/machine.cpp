#include "script/machine.hpp"

#include <charconv>
#include <cstdlib>
#include <new>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/portable_math.hpp"
#include "script/values.hpp"
#include "text/text.hpp"

// Lua calls these in place of its own; see redirect.cmake.
extern "C" double riposte_lua_pow(double base, double exponent) {
  return riposte::script::portable_pow(base, exponent);
}
extern "C" unsigned riposte_lua_seed(const char* /*bytes*/, std::size_t /*size*/,
                                     unsigned /*time*/) {
  return 0x5EED;
}

namespace riposte::script {
namespace {

/// Lua counts its instructions, and tells us after each this many.
constexpr int steps_per_count = 100;
constexpr int steps_to_load = 1'000'000;
/// What unwinding an error costs.
constexpr int steps_to_fail = 1000;
constexpr int max_depth = 100;
/// No call can use this much within its steps, so only a fault of the machine itself can reach it.
constexpr std::size_t max_bytes = std::size_t{512} << 20U;
/// Lua shares a string that is no longer than 40 bytes with its equals, and then whether it needs
/// memory depends on earlier calls. A longer one always does, and so it can be charged.
constexpr std::size_t longest_shared = 80;

}  // namespace

void* Machine::allocate(void* machine, void* block, std::size_t old_size, std::size_t size) {
  Machine& self = *static_cast<Machine*>(machine);
  // For a new block, the old size tells what it is for.
  if (block == nullptr && std::exchange(old_size, 0) == LUA_TSTRING && size > longest_shared) {
    self.long_string_ = size > max_string + longest_shared;
    if (self.long_string_) {
      self.failed_at_ = self.here();
      return nullptr;
    }
    self.steps -= static_cast<std::int64_t>(size / 16);
  }
  // NOLINTBEGIN(*-no-malloc): Lua needs `realloc`, and its memory is no one room's
  if (size == 0) {
    self.bytes_ -= old_size;
    std::free(block);
    return nullptr;
  }
  void* moved = self.bytes_ - old_size + size <= max_bytes ? std::realloc(block, size) : nullptr;
  // NOLINTEND(*-no-malloc)
  if (moved != nullptr) self.bytes_ += size - old_size;
  return moved;
}

void Machine::count_steps(lua_State* lua, lua_Debug* /*event*/) {
  Machine& machine = of(lua);
  machine.charge(steps_per_count);
  // Values that are handed on from call to call are copied by one instruction, so they are limited.
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    if (level == max_depth) machine.fail("its functions have called each other more than 100 deep");
    if (lua_getlocal(lua, &frame, -max_values - 1) != nullptr)
      machine.fail("a function has more than 250 arguments");
  }
}

int Machine::note_error(lua_State* lua) {
  of(lua).failed_at_ = of(lua).here();
  return 1;
}

void Machine::fail(std::string_view message) const {
  message = message.substr(0, max_script_text);
  lua_pushlstring(lua, message.data(), message.size());
  lua_error(lua);
  std::abort();
}

void Machine::fail_budget() const {
  if (mistakes_ != nullptr) fail("it takes more than 1,000,000 steps to load");
  fail(acting != nullptr ? "it has run out of steps; see game.max_script_steps"
                         : "it takes more than an expression's 1,000 steps");
}

const ScriptReader& Machine::world() const {
  if (reading == nullptr)
    fail("there is no world while a file loads; do this in a handler, such as room.on_start");
  return *reading;
}

ScriptHost& Machine::host() const {
  if (acting == nullptr) {
    fail(reading != nullptr
             ? "an expression can only read units; do this in a handler"
             : "there is no world while a file loads; do this in a handler, such as room.on_start");
  }
  return *acting;
}

/// A file's chunk is "f" and its index, and an expression's "e" and its id.
ScriptError Machine::place_of(std::string_view chunk, int line) const {
  if (chunk.starts_with('=')) chunk.remove_prefix(1);
  std::size_t index = SIZE_MAX;
  if (!chunk.empty()) std::from_chars(chunk.data() + 1, chunk.data() + chunk.size(), index);
  if (chunk.starts_with('f') && index < sources.files.size())
    return {sources.files[index].path, line};
  if (!chunk.starts_with('e') || index >= sources.expressions.size()) return {};
  return {sources.expressions[index].place.file, sources.expressions[index].place.line};
}

ScriptError Machine::here() const {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline >= 0) return place_of(frame.source, frame.currentline);
  }
  return {};
}

void Machine::complain(ScriptError error) {
  if (mistakes_ == nullptr) fail(error.message);
  if (mistakes_->size() < 200)
    mistakes_->push_back({std::move(error.file), static_cast<std::uint64_t>(error.line), "",
                          printable(error.message)});
}

ScriptError Machine::take_error(int status) {
  ScriptError error = std::exchange(failed_at_, {});
  error.message = describe_value(lua, -1, false).substr(0, max_script_text);
  lua_pop(lua, 1);
  if (escaped) std::rethrow_exception(std::exchange(escaped, nullptr));
  if (status == LUA_ERRMEM) {
    if (!std::exchange(long_string_, false)) throw std::bad_alloc();
    error.message = "it makes a string of more than 8,192 bytes";
  }
  // Lua's own messages begin with their chunk and their line.
  std::string& text = error.message;
  const std::size_t first = text.find(':');
  const std::size_t second = first == std::string::npos ? first : text.find(": ", first + 1);
  int line = 0;
  if (second != std::string::npos &&
      std::from_chars(&text[first + 1], &text[second], line).ptr == &text[second]) {
    if (const ScriptError place = place_of(text.substr(0, first), line); !place.file.empty())
      return {place.file, place.line, text.substr(second + 2)};
  }
  return error;
}

tl::expected<void, ScriptError> Machine::run(int arguments, int results) {
  lua_sethook(lua, count_steps, LUA_MASKCOUNT, steps_per_count);  // It counts afresh.
  const int status = lua_pcall(lua, arguments, results, 1);
  if (status == LUA_OK) return {};
  steps -= steps_to_fail;
  return tl::unexpected(take_error(status));
}

bool Machine::load(std::string_view text, const std::string& chunk, int results) {
  steps = steps_to_load;
  const int status = luaL_loadbufferx(lua, text.data(), text.size(), chunk.c_str(), "t");
  steps = steps_to_load;
  const auto result = status == LUA_OK ? run(0, results) : tl::unexpected(take_error(status));
  if (result) return true;
  ScriptError error = result.error();
  if (error.file.empty()) error.file = place_of(chunk, 0).file;
  complain(std::move(error));
  return false;
}

void Machine::load_files() {
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    std::string_view text = sources.files[i].text;
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark))
      text.remove_prefix(mark.size());
    load(text, fmt::format("=f{}", i), 0);
  }
  for (std::size_t i = 0; i < sources.expressions.size(); ++i) {
    const std::string& text = sources.expressions[i].text;
    const std::string chunk = fmt::format("=e{}", i);
    // Alone first, so that a mistake is worded by what was written, and it can close no bracket of
    // ours.
    const std::string alone = "return " + text;
    if (const int status = luaL_loadbufferx(lua, alone.data(), alone.size(), chunk.c_str(), "t");
        status != LUA_OK) {
      const ScriptPlace& place = sources.expressions[i].place;
      complain({place.file, place.line,
                place.name + " is no Lua expression: " + take_error(status).message});
      lua_pushnil(lua);
    } else {
      lua_pop(lua, 1);
      if (!load(fmt::format("return function(caster, target, cast, status, rank, travelled) return "
                            "({}\n) end",
                            text),
                chunk, 1))
        lua_pushnil(lua);
    }
    declared.expressions.push_back(luaL_ref(lua, LUA_REGISTRYINDEX));
  }
}

Machine::Machine(const Sources& all_sources, const Vocabulary& all_names,
                 std::vector<Mistake>& mistakes)
    : sources(all_sources), names(all_names), mistakes_(&mistakes) {
  lua = lua_newstate(allocate, this);  // NOLINT(*-prefer-member-initializer): it uses later members
  if (lua == nullptr) throw std::bad_alloc();
  *static_cast<Machine**>(lua_getextraspace(lua)) = this;
  lua_pushcfunction(lua, note_error);  // It stays at the bottom of the stack.
  lua_pushglobaltable(lua);
  for (const auto open :
       {open_library, open_declarations, open_objects, open_units, open_functions})
    open(*this);
  load_files();

  lua_newtable(lua);
  lua_Integer roots = 0;
  for (const std::vector<int>* references : {&declared.functions, &declared.expressions}) {
    for (const int reference : *references) {
      if (reference == LUA_REFNIL) continue;
      lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
      lua_rawseti(lua, -2, ++roots);
    }
  }
  lua_pushvalue(lua, 2);
  lua_rawseti(lua, -2, ++roots);
  freeze(*this, 2);
  lua_settop(lua, 1);
  mistakes_ = nullptr;
}

}  // namespace riposte::script
