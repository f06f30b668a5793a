#include "script/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "base/match.hpp"
#include "text/text.hpp"

namespace riposte::script {
namespace {

static_assert(sizeof(void*) == sizeof(EntityId));

EntityId unit_at(lua_State* lua, int index) {
  return std::bit_cast<EntityId>(lua_touserdata(lua, index));
}

std::string_view text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, index, &size);
  return {bytes, size};
}

std::string describe_table(lua_State* lua, int index, int depth) {
  constexpr std::size_t most = 16;
  if (depth > 2 || lua_checkstack(lua, 5) == 0) return "{...}";
  push_contents(lua, index);
  const int table = lua_gettop(lua);
  std::vector<std::string> parts;
  for (; parts.size() <= most && lua_rawgeti(lua, table, std::ssize(parts) + 1) != LUA_TNIL;
       lua_pop(lua, 1))
    parts.push_back(describe_value(lua, table + 1, true, depth + 1));
  lua_settop(lua, table);
  const auto listed = std::ssize(parts);
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    if (lua_isinteger(lua, -2) != 0 && lua_tointeger(lua, -2) >= 1 &&
        lua_tointeger(lua, -2) <= listed)
      continue;
    // Its order would depend on addresses, so a large table is left out whole.
    if (parts.size() > 2 * most) {
      lua_settop(lua, table - 1);
      return "{...}";
    }
    parts.push_back(describe_value(lua, table + 1, false, depth + 1) + " = " +
                    describe_value(lua, table + 2, true, depth + 1));
  }
  lua_pop(lua, 1);
  std::sort(parts.begin() + listed, parts.end());
  return fmt::format("{{{}}}", fmt::join(parts, ", ")).substr(0, max_script_text);
}

}  // namespace

void push_unit(lua_State* lua, EntityId unit) {
  unit == EntityId::none ? lua_pushnil(lua)
                         : lua_pushlightuserdata(lua, std::bit_cast<void*>(unit));
}

void push_number(lua_State* lua, double number) {
  if (std::abs(number) < 0x1p53 &&
      number == static_cast<double>(static_cast<lua_Integer>(number))) {
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(lua, number);
  }
}

void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

void push_value(lua_State* lua, const ScriptValue& value) {
  match(
      value, [&](std::monostate) { lua_pushnil(lua); },
      [&](bool flag) { lua_pushboolean(lua, flag ? 1 : 0); },
      [&](double number) { push_number(lua, number); },
      [&](const std::string& text) { push_text(lua, text); },
      [&](EntityId unit) { push_unit(lua, unit); },
      [&](Position at) {
        lua_createtable(lua, 0, 3);
        for (const auto& [axis, length] :
             {std::pair("x", at.x), std::pair("y", at.y), std::pair("z", at.z)}) {
          push_number(lua, length.count / 1000.0);
          lua_setfield(lua, -2, axis);
        }
      });
}

void push_units(Machine& machine, std::span<const EntityId> units) {
  machine.charge(units.size());
  lua_createtable(machine.lua, static_cast<int>(units.size()), 0);
  for (lua_Integer i = 1; const EntityId unit : units) {
    push_unit(machine.lua, unit);
    lua_rawseti(machine.lua, -2, i++);
  }
}

void push_contents(lua_State* lua, int table) {
  if (luaL_getmetafield(lua, table, "__index") == LUA_TNIL) lua_pushvalue(lua, table);
}

std::string describe_value(lua_State* lua, int index, bool quoted, int depth) {
  switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN: return lua_toboolean(lua, index) != 0 ? "true" : "false";
    case LUA_TNUMBER:
      if (lua_isinteger(lua, index) != 0) return fmt::to_string(lua_tointeger(lua, index));
      // The sign of a NaN depends on the processor.
      return std::isnan(lua_tonumber(lua, index))
                 ? "nan"
                 : fmt::format("{:.14g}", lua_tonumber(lua, index));
    case LUA_TSTRING:
      return quoted ? in_quotes(text_at(lua, index).substr(0, max_script_text))
                    : std::string(text_at(lua, index));
    case LUA_TLIGHTUSERDATA:
      return fmt::format("#{}", static_cast<std::uint64_t>(unit_at(lua, index)));
    case LUA_TTABLE: return describe_table(lua, lua_absindex(lua, index), depth);
    case LUA_TFUNCTION: return "a function";
    case LUA_TUSERDATA: return "an object";
    default: return "nil";
  }
}

void Argument::expected(std::string_view kind) const {
  machine_->fail(
      fmt::format("{} must be {}, not {}", what_, kind,
                  *this ? describe_value(machine_->lua, index_, true).substr(0, 80) : "nil"));
}

double Argument::number(double least, double most) const {
  if (type() != LUA_TNUMBER) expected("a number");
  const double number = lua_tonumber(machine_->lua, index_);
  if (!(least <= number && number <= most)) expected(fmt::format("from {:g} to {:g}", least, most));
  return number;
}

int Argument::count(int least, int most) const {
  return static_cast<int>(std::lround(number(least, most)));
}
Health Argument::health() const { return Health(std::llround(std::max(number(), 0.0))); }
Length Argument::length() const { return metres(number(0, 10'000)); }
Angle Argument::yaw() const { return normalized(degrees(std::fmod(number(), 360))); }

Duration Argument::time() const {
  constexpr double year = 365 * 24 * 3600;
  return Duration(std::llround(std::max(number(-max_script_number, year), 0.0) * 1000));
}

std::string_view Argument::text(std::size_t longest) const {
  if (type() != LUA_TSTRING) expected("a string");
  const std::string_view text = text_at(machine_->lua, index_);
  if (text.size() > longest) expected(fmt::format("at most {} bytes long", longest));
  machine_->charge(text.size() / 16);
  return text;
}

EntityId Argument::unit() const {
  if (type() != LUA_TLIGHTUSERDATA) expected("a unit");
  return unit_at(machine_->lua, index_);
}

Position Argument::position() const {
  if (type() == LUA_TLIGHTUSERDATA) {
    const ScriptValue at = machine_->world().read(unit(), UnitField::position);
    if (!std::holds_alternative<Position>(at))
      machine_->fail(fmt::format("{} is a unit that has left", what_));
    return std::get<Position>(at);
  }
  if (type() != LUA_TTABLE) expected("a position or a unit");
  lua_State* lua = machine_->lua;
  const int top = lua_gettop(lua);
  const bool listed = lua_geti(lua, index_, 1) != LUA_TNIL;
  lua_settop(lua, top);
  for (lua_Integer i = 1; const char* axis : {"x", "y", "z"})
    listed ? lua_geti(lua, index_, i++) : lua_getfield(lua, index_, axis);
  if (listed && lua_isnil(lua, -1)) lua_rotate(lua, -2, 1);  // It is [x, z].
  if (lua_type(lua, top + 1) != LUA_TNUMBER || lua_type(lua, top + 3) != LUA_TNUMBER)
    expected("a position, such as {x = 1, z = 2}");
  const auto along = [&](int axis) {
    const Argument coordinate(*machine_, top + axis, "a coordinate");
    return coordinate ? metres(coordinate.number(-1e6, 1e6)) : Length{};
  };
  const Position at{along(1), along(2), along(3)};
  lua_settop(lua, top);
  return at;
}

std::vector<Position> Argument::positions() const {
  if (!*this) return {};
  lua_State* lua = machine_->lua;
  const int first = type() == LUA_TTABLE ? lua_geti(lua, index_, 1) : (lua_pushnil(lua), LUA_TNIL);
  lua_pop(lua, 1);
  if (first != LUA_TTABLE && first != LUA_TLIGHTUSERDATA) return {position()};
  std::vector<Position> all;
  for_each([&](const Argument& one) { all.push_back(one.position()); });
  if (all.size() > max_waypoints) expected("at most 256 positions");
  return all;
}

std::string Argument::group() const {
  const std::string_view name = text(max_group_name);
  if (name.empty()) expected("a name");
  require_utf8(*machine_, name);
  return std::string(name);
}

TeamId Argument::team() const {
  return flag() ? TeamId{named<std::uint32_t>(machine_->names.teams) + 1} : TeamId::none;
}

Tags Argument::tags() const {
  Tags tags = 0;
  for_each([&](const Argument& tag) {
    tags |= Tags{1} << (tag.named<std::uint32_t>(machine_->names.tags) % 64);
  });
  return tags;
}

ScriptValue Argument::value() const {
  switch (type()) {
    case LUA_TNONE:
    case LUA_TNIL: return {};
    case LUA_TBOOLEAN: return flag();
    case LUA_TNUMBER: return number() + 0.0;  // The two zeros are one.
    case LUA_TSTRING: return std::string(text(max_script_text));
    case LUA_TLIGHTUSERDATA: return unit();
    case LUA_TTABLE: return position();
    default: expected("a number, a boolean, a string, a unit, a position or nil");
  }
}

std::size_t Argument::one_of(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, text());
  std::string_view noun = what_;
  if (noun.starts_with("the ")) noun.remove_prefix(4);
  if (found == words.end()) machine_->fail(unknown_name(noun, text(), words));
  return static_cast<std::size_t>(found - words.begin());
}

Options::Options(const Argument& table) : machine_(&table.machine()) {
  if (!table) return;
  if (table.type() != LUA_TTABLE) table.expected("a table");
  lua_State* lua = machine_->lua;
  luaL_checkstack(lua, most + LUA_MINSTACK, nullptr);
  push_contents(lua, table.index());
  const int contents = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, contents) != 0; lua_insert(lua, -2)) {
    if (lua_type(lua, -2) != LUA_TSTRING || count_ == most)
      table.expected("a table of at most 32 named keys");
    entries_.at(count_++) = {text_at(lua, -2), lua_gettop(lua) - 1};
  }
  machine_->charge(2 * count_);
  std::ranges::sort(std::span(entries_).first(count_), {}, &Entry::key);
}

Argument Options::operator[](std::string_view key) {
  asked_.at(asked_count_++) = key;
  for (Entry& entry : std::span(entries_).first(count_)) {
    if (entry.key != key) continue;
    entry.asked = true;
    return value_of(entry);
  }
  return {*machine_, 0, key};
}

void Options::finish() const {
  for (const Entry& entry : entries()) {
    if (!entry.asked)
      machine_->fail(unknown_name("key", entry.key, std::span(asked_).first(asked_count_)));
  }
}

void require_utf8(Machine& machine, std::string_view text) {
  lua_State* lua = machine.lua;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, machine.utf8_length);
  push_text(lua, text);
  lua_call(lua, 1, 1);
  if (lua_isnil(lua, -1))
    machine.fail(in_quotes(text.substr(0, 80)) +
                 " is not UTF-8, as the text that it sends must be");
  lua_pop(lua, 1);
}

void ask(Machine& machine, int arguments, ScriptRequest request) {
  constexpr std::size_t cost = 30;
  ScriptHost& host = machine.host();
  machine.charge(cost);
  host.ask(std::move(request));
  std::vector<std::string>* trace = host.trace();
  if (trace == nullptr) return;
  lua_State* lua = machine.lua;
  lua_Debug frame;
  lua_getstack(lua, 0, &frame);
  lua_getinfo(lua, "n", &frame);
  const bool method = std::string_view(frame.namewhat) == "method";
  std::vector<std::string> words;
  for (int i = method ? 2 : 1; i <= arguments; ++i) words.push_back(describe_value(lua, i, true));
  const std::string holder =
      lua_islightuserdata(lua, 1) ? describe_value(lua, 1, true) + ":" : "status:";
  const bool braces = words.size() == 1 && words.front().starts_with('{');
  trace->push_back(fmt::format("{}{}{}{}{}", method ? holder : "",
                               frame.name != nullptr ? frame.name : "a function", braces ? "" : "(",
                               fmt::join(words, ", "), braces ? "" : ")"));
}

void assign(Machine& machine, std::uint32_t variable, EntityId unit, int value,
            std::string_view holder) {
  constexpr std::size_t cost = 10;
  ScriptHost& host = machine.host();
  const Variable& declared = machine.world().game().variables[variable];
  machine.charge(cost);
  host.set(declared, unit, Argument(machine, value, declared.name).value());
  if (std::vector<std::string>* trace = host.trace()) {
    trace->push_back(fmt::format("{}.{} = {}",
                                 unit != EntityId::none
                                     ? fmt::format("#{}", static_cast<std::uint64_t>(unit))
                                     : std::string(holder),
                                 declared.name, describe_value(machine.lua, value, true)));
  }
}

}  // namespace riposte::script
