// What is left of Lua's own library: nothing that reaches outside, that differs between runs, or
// that could work for long unseen by the count of steps.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/portable_math.hpp"
#include "script/values.hpp"

namespace riposte::script {
namespace {

/// Calls the function that is its upvalue, and charges for the strings and the lists that it is
/// given.
int call_charged(Machine& machine) {
  lua_State* lua = machine.lua;
  const int count = lua_gettop(lua);
  if (count > max_values) machine.fail("a function has more than 250 arguments");
  std::size_t cost = 2;
  for (int i = 1; i <= count; ++i)
    cost += lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) / 16 : 1;
  machine.charge(cost);
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/// The length of its first argument, which must be a list.
lua_Integer list_length(Machine& machine) {
  if (!lua_istable(machine.lua, 1)) Argument(machine, 1, "the list").expected("a table");
  return luaL_len(machine.lua, 1);
}

/// Inserting or removing anywhere but at the end moves the rest.
template <int place_is_given_from>
int call_shifting(Machine& machine) {
  if (lua_gettop(machine.lua) >= place_is_given_from)
    machine.charge(
        static_cast<std::size_t>(std::min<lua_Integer>(list_length(machine), INT32_MAX)));
  return call_charged(machine);
}

int format_text(Machine& machine) {
  lua_State* lua = machine.lua;
  const std::string_view format = Argument(machine, 1, "the format").text();
  for (std::size_t at = format.find('%'); at != std::string_view::npos;
       at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos) break;
    if (format[at] == 'p') machine.fail("%p would give an address, which differs between runs");
    machine.charge(20);
  }
  for (int i = 2; i <= lua_gettop(lua); ++i) {
    if (lua_isstring(lua, i) != 0) continue;
    machine.charge(100);
    push_text(lua, describe_value(lua, i, false));
    lua_replace(lua, i);
  }
  return call_charged(machine);
}

int to_text(Machine& machine) {
  machine.charge(lua_istable(machine.lua, 1) ? 500 : 10);
  push_text(machine.lua, describe_value(machine.lua, 1, false));
  return 1;
}

int print_values(Machine& machine) {
  lua_State* lua = machine.lua;
  machine.charge(20 * static_cast<std::size_t>(lua_gettop(lua)));
  std::vector<std::string>* trace = machine.trace();
  if (trace == nullptr) return 0;
  std::string line = "printed:";
  for (int i = 1, count = lua_gettop(lua); i <= count && line.size() < max_script_text; ++i)
    line += " " + describe_value(lua, i, false);
  trace->push_back(line.substr(0, max_script_text));
  return 0;
}

int raise_error(Machine& machine) { machine.fail(describe_value(machine.lua, 1, false)); }

int type_name(Machine& machine) {
  lua_State* lua = machine.lua;
  lua_pushstring(lua, lua_islightuserdata(lua, 1)
                          ? "unit"
                          : lua_typename(lua, std::max(lua_type(lua, 1), LUA_TNIL)));
  return 1;
}

/// Its upvalues are the table, its keys in order, and how many of them it has given.
int next_in_order(lua_State* lua) {
  for (lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
       lua_rawgeti(lua, lua_upvalueindex(2), ++given) != LUA_TNIL; lua_pop(lua, 2)) {
    lua_pushinteger(lua, given);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
  }
  return 1;
}

/// A new list, with the elements of the one at that place in that order, counted from 0.
void push_reordered(lua_State* lua, int list, std::span<const std::size_t> order) {
  lua_createtable(lua, static_cast<int>(order.size()), 0);
  for (lua_Integer i = 1; const std::size_t from : order) {
    lua_geti(lua, list, static_cast<lua_Integer>(from) + 1);
    lua_rawseti(lua, -2, i++);
  }
}

int pairs_in_order(Machine& machine) {
  lua_State* lua = machine.lua;
  if (!lua_istable(lua, 1)) Argument(machine, 1, "what pairs is given").expected("a table");
  lua_settop(lua, 1);
  push_contents(lua, 1);
  lua_newtable(lua);
  // By kind, and then by value. An integer is there twice, since a double cannot hold them all.
  std::vector<std::tuple<int, double, lua_Integer, std::string_view>> keys;
  bool unordered = false;
  std::size_t cost = 10;
  for (lua_pushnil(lua); lua_next(lua, 2) != 0;) {
    lua_pop(lua, 1);
    const int type = lua_type(lua, -1);
    auto& [kind, number, whole, text] = keys.emplace_back(type, 0, 0, "");
    if (type == LUA_TNUMBER)
      std::tie(kind, number, whole) = std::tuple(-1, lua_tonumber(lua, -1), lua_tointeger(lua, -1));
    if (type == LUA_TBOOLEAN) whole = lua_toboolean(lua, -1);
    if (type == LUA_TLIGHTUSERDATA) whole = std::bit_cast<lua_Integer>(lua_touserdata(lua, -1));
    if (type == LUA_TSTRING) text = {lua_tostring(lua, -1), lua_rawlen(lua, -1)};
    unordered |= type > LUA_TSTRING;
    cost += 8 + (text.size() / 4);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, 3, std::ssize(keys));
  }
  if (unordered)
    machine.fail("pairs cannot put a table or a function in order, and so neither can be a key");
  machine.charge(cost);
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) -> const auto& { return keys[i]; });
  push_reordered(lua, 3, order);
  lua_replace(lua, 3);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
  return 1;
}

/// A merge sort, whose comparisons are the same with every C++ library, even if they contradict
/// each other.
int sort_list(Machine& machine) {
  lua_State* lua = machine.lua;
  const auto size =
      static_cast<std::size_t>(std::min<lua_Integer>(list_length(machine), INT32_MAX));
  machine.charge(4 * size);
  lua_settop(lua, 2);
  const auto before = [&](std::size_t a, std::size_t b) {
    machine.charge(4);
    if (!lua_isnil(lua, 2)) lua_pushvalue(lua, 2);
    for (const std::size_t i : {a, b}) lua_geti(lua, 1, static_cast<lua_Integer>(i) + 1);
    if (!lua_isnil(lua, 2)) lua_call(lua, 2, 1);
    const int less =
        lua_isnil(lua, 2) ? lua_compare(lua, -2, -1, LUA_OPLT) : lua_toboolean(lua, -1);
    lua_settop(lua, 2);
    return less != 0;
  };
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t width = 1; width < size; width *= 2) {
    const std::vector<std::size_t> runs = order;
    for (std::size_t start = 0; start < size; start += 2 * width) {
      const std::size_t middle = std::min(start + width, size);
      const std::size_t end = std::min(middle + width, size);
      for (std::size_t out = start, left = start, right = middle; out < end; ++out)
        order[out] =
            runs[left == middle || (right < end && before(runs[right], runs[left])) ? right++
                                                                                    : left++];
    }
  }
  push_reordered(lua, 1, order);
  for (lua_Integer i = 1; i <= std::ssize(order); ++i) {
    lua_rawgeti(lua, 3, i);
    lua_seti(lua, 1, i);
  }
  return 0;
}

int join_list(Machine& machine) {
  list_length(machine);
  const Argument separator(machine, lua_gettop(machine.lua) >= 2 ? 2 : 0, "the separator");
  std::string joined;
  bool first = true;
  Argument(machine, 1, "each element").for_each([&](const Argument& element) {
    if (element.type() == LUA_TTABLE) element.expected("a string, a number or a unit");
    if (!std::exchange(first, false) && separator) joined += separator.text();
    joined += describe_value(machine.lua, element.index(), false);
    machine.charge(5);
    if (joined.size() > max_string) machine.fail("it makes a string of more than 8,192 bytes");
  });
  push_text(machine.lua, joined);
  return 1;
}

int unpack_list(Machine& machine) {
  const lua_Integer size = list_length(machine);
  if (size > max_values) machine.fail("table.unpack gives at most 250 values");
  machine.charge(static_cast<std::size_t>(size));
  luaL_checkstack(machine.lua, max_values, nullptr);
  for (lua_Integer i = 1; i <= size; ++i) lua_geti(machine.lua, 1, i);
  return static_cast<int>(size);
}

/// With no patterns.
int find_text(Machine& machine) {
  const std::string_view text = Argument(machine, 1, "the string").text();
  const std::string_view part = Argument(machine, 2, "what to find").text();
  machine.charge(text.size() * part.size() / 64);
  const std::size_t at = text.find(part);
  if (at == std::string_view::npos) return 0;
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(at + 1));
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(at + part.size()));
  return 2;
}

int split_text(Machine& machine) {
  const std::string_view text = Argument(machine, 1, "the string").text();
  const Argument given(machine, 2, "the separators");
  const std::string_view separators = given ? given.text(16) : " \t\r\n";
  lua_newtable(machine.lua);
  lua_Integer count = 0;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    machine.charge(4);
    push_text(machine.lua, text.substr(start, end - start));
    lua_rawseti(machine.lua, -2, ++count);
    start = text.find_first_not_of(separators, end);
  }
  return 1;
}

template <double (*function)(double)>
int math_function(Machine& machine) {
  machine.charge(5);
  lua_pushnumber(machine.lua, function(luaL_checknumber(machine.lua, 1)));
  return 1;
}

int arc_tangent(Machine& machine) {
  machine.charge(5);
  lua_pushnumber(machine.lua, portable_atan(luaL_checknumber(machine.lua, 1),
                                            luaL_optnumber(machine.lua, 2, 1)));
  return 1;
}

int logarithm(Machine& machine) {
  lua_State* lua = machine.lua;
  machine.charge(10);
  lua_pushnumber(lua, portable_log(luaL_checknumber(lua, 1)) /
                          (lua_isnoneornil(lua, 2) ? 1 : portable_log(luaL_checknumber(lua, 2))));
  return 1;
}

/// From the world's own generator.
int draw_number(Machine& machine) {
  lua_State* lua = machine.lua;
  const std::uint64_t bits = machine.host().draw();
  if (lua_gettop(lua) == 0) {
    lua_pushnumber(lua, static_cast<double>(bits >> 11U) * 0x1p-53);
    return 1;
  }
  constexpr int widest = 1'000'000'000;
  const int low =
      lua_gettop(lua) > 1 ? Argument(machine, 1, "the least").count(-widest, widest) : 1;
  const int high =
      Argument(machine, std::min(lua_gettop(lua), 2), "the greatest").count(low, widest);
  lua_pushinteger(lua, low + static_cast<lua_Integer>(
                                 bits % static_cast<std::uint64_t>(lua_Integer{high} - low + 1)));
  return 1;
}

struct LibraryFunction {
  const char* name;
  lua_CFunction call = native<call_charged>;  ///< It has Lua's own of that name as its upvalue.
};

struct Library {
  const char* name;  ///< Empty for the globals.
  lua_CFunction open_original;
  std::vector<LibraryFunction> functions;
};

std::vector<Library> libraries() {
  return {{"",
           luaopen_base,
           {{"assert"},
            {"error", native<raise_error>},
            {"ipairs"},
            {"pairs", native<pairs_in_order>},
            {"print", native<print_values>},
            {"select"},
            {"tonumber"},
            {"tostring", native<to_text>},
            {"type", native<type_name>}}},
          {"math",
           luaopen_math,
           {{"abs"},
            {"atan", native<arc_tangent>},
            {"ceil"},
            {"cos", native<math_function<portable_cos>>},
            {"deg"},
            {"exp", native<math_function<portable_exp>>},
            {"floor"},
            {"log", native<logarithm>},
            {"max"},
            {"min"},
            {"rad"},
            {"random", native<draw_number>},
            {"sin", native<math_function<portable_sin>>},
            {"sqrt"}}},
          {"string",
           luaopen_string,
           {{"find", native<find_text>},
            {"format", native<format_text>},
            {"len"},
            {"lower"},
            {"split", native<split_text>},
            {"sub"},
            {"upper"}}},
          {"table",
           luaopen_table,
           {{"concat", native<join_list>},
            {"insert", native<call_shifting<3>>},
            {"remove", native<call_shifting<2>>},
            {"sort", native<sort_list>},
            {"unpack", native<unpack_list>}}}};
}

}  // namespace

bool is_iterator(lua_CFunction function) { return function == next_in_order; }

void open_library(Machine& machine) {
  lua_State* lua = machine.lua;
  const int globals = lua_gettop(lua);
  // Lua's own globals go to a table that is then dropped.
  lua_newtable(lua);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  for (const auto& [name, open_original, functions] : libraries()) {
    lua_pushcfunction(lua, open_original);
    lua_call(lua, 0, 1);
    *name == 0 ? lua_pushvalue(lua, globals) : lua_newtable(lua);
    for (const LibraryFunction& function : functions) {
      lua_getfield(lua, -2, function.name);
      lua_pushcclosure(lua, function.call, 1);
      lua_setfield(lua, -2, function.name);
    }
    if (*name != 0) lua_setfield(lua, globals, name);
    lua_settop(lua, globals);
  }
  lua_pushvalue(lua, globals);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);

  lua_pushcfunction(lua, luaopen_utf8);
  lua_call(lua, 0, 1);
  lua_getfield(lua, -1, "len");
  machine.utf8_length = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_getfield(lua, globals, "math");
  lua_pushnumber(lua, std::numbers::pi);
  lua_setfield(lua, -2, "pi");
  lua_pushnumber(lua, HUGE_VAL);
  lua_setfield(lua, -2, "huge");

  // A string's methods are a copy that no script can reach, and so change.
  lua_pushliteral(lua, "");
  lua_newtable(lua);
  lua_newtable(lua);
  lua_getfield(lua, globals, "string");
  for (lua_pushnil(lua); lua_next(lua, -2) != 0;) lua_setfield(lua, -4, lua_tostring(lua, -2));
  lua_pop(lua, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_settop(lua, globals);
}

void list_library(ApiNames& names) {
  for (const Library& library : libraries())
    list_each(*library.name == 0 ? "" : library.name + std::string("."), library.functions, names);
  names.insert(names.end(), {"math.huge", "math.pi"});
}

}  // namespace riposte::script
