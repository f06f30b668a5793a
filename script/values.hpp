// Turns Lua's values into the core's and back. A script counts in metres, seconds and degrees.
#pragma once

#include <array>

#include "script/machine.hpp"

namespace riposte::script {

/// A unit is a light userdata that holds its id, so it takes no memory, and can be a table's key.
void push_unit(lua_State* lua, EntityId unit);
/// A whole number becomes an integer, so that it prints as one.
void push_number(lua_State* lua, double number);
void push_text(lua_State* lua, std::string_view text);
void push_value(lua_State* lua, const ScriptValue& value);
void push_units(Machine& machine, std::span<const EntityId> units);
/// The table itself or, if it is frozen, the one that holds what it had.
void push_contents(lua_State* lua, int table);

/// As `print` shows it. It gives no address, and uses none of Lua's memory.
std::string describe_value(lua_State* lua, int index, bool quoted, int depth = 0);

/// One value on the stack, with the words for it in an error. Each conversion can fail the call.
class Argument {
 public:
  Argument(Machine& machine, int index, std::string_view what)
      : machine_(&machine), index_(index), what_(what) {}

  /// It is neither nil nor left out.
  explicit operator bool() const { return index_ != 0 && !lua_isnoneornil(machine_->lua, index_); }
  [[nodiscard]] int type() const {
    return index_ == 0 ? LUA_TNONE : lua_type(machine_->lua, index_);
  }
  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] Machine& machine() const { return *machine_; }

  [[nodiscard]] bool flag() const {
    return index_ != 0 && lua_toboolean(machine_->lua, index_) != 0;
  }
  [[nodiscard]] double number(double least = -max_script_number,
                              double most = max_script_number) const;
  [[nodiscard]] int count(int least, int most) const;
  [[nodiscard]] Health health() const;
  [[nodiscard]] Length length() const;
  [[nodiscard]] Angle yaw() const;
  /// One below 0 is 0.
  [[nodiscard]] Duration time() const;
  [[nodiscard]] std::string_view text(std::size_t longest = max_string) const;
  [[nodiscard]] EntityId unit() const;
  /// None for nil or false.
  [[nodiscard]] EntityId unit_or_none() const { return flag() ? unit() : EntityId::none; }
  /// A table with x, y and z, a list as in the game file, or a unit.
  [[nodiscard]] Position position() const;
  [[nodiscard]] std::vector<Position> positions() const;
  [[nodiscard]] TeamId team() const;
  /// Any name that a group could have.
  [[nodiscard]] std::string group() const;
  [[nodiscard]] Tags tags() const;
  /// What a variable can hold.
  [[nodiscard]] ScriptValue value() const;

  template <class Id>
  [[nodiscard]] Id named(const Lexicon& lexicon) const {
    const auto place = lexicon.find(text());
    if (!place) machine_->fail(lexicon.complaint(text()));
    return static_cast<Id>(*place);
  }
  /// Its place among those words.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> words) const;

  /// A list of one needs no braces.
  void for_each(const auto& visit) const {
    if (type() != LUA_TTABLE) {
      if (*this) visit(*this);
      return;
    }
    lua_State* lua = machine_->lua;
    for (lua_Integer i = 1; lua_geti(lua, index_, i) != LUA_TNIL; ++i) {
      machine_->charge(2);
      visit(Argument(*machine_, lua_gettop(lua), what_));
      lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
  }

  [[noreturn]] void expected(std::string_view kind) const;

 private:
  Machine* machine_;
  int index_;  ///< From the bottom. 0 if it is left out.
  std::string_view what_;
};

/// A table whose keys are names, or nil. Its values stay on the stack until the function returns.
class Options {
 public:
  struct Entry {
    std::string_view key;
    int index = 0;
    bool asked = false;
  };

  explicit Options(const Argument& table);

  Argument operator[](std::string_view key);
  /// Fails on a key that was never asked for.
  void finish() const;
  /// In order of key.
  [[nodiscard]] std::span<const Entry> entries() const { return std::span(entries_).first(count_); }
  [[nodiscard]] Argument value_of(const Entry& entry) const {
    return {*machine_, entry.index, entry.key};
  }

 private:
  static constexpr std::size_t most = 32;

  Machine* machine_;
  std::array<Entry, most> entries_;
  std::size_t count_ = 0;
  std::array<std::string_view, most> asked_;
  std::size_t asked_count_ = 0;
};

/// Fails the call unless the text is UTF-8, as all text for a client or a backend must be.
void require_utf8(Machine& machine, std::string_view text);

/// Hands the host a request, and words the running function and its first arguments for a trace.
void ask(Machine& machine, int arguments, ScriptRequest request);

/// Sets a variable to the value at that place on the stack. `holder` is for a trace.
void assign(Machine& machine, std::uint32_t variable, EntityId unit, int value,
            std::string_view holder);

}  // namespace riposte::script
