// The layout is that of ldump.c and lopcodes.h, which stays the same throughout Lua 5.4.
#include "script/bytecode.hpp"

#include <cstdint>
#include <cstring>
#include <map>
#include <utility>

static_assert(LUA_VERSION_NUM == 504);

namespace riposte::script {
namespace {

struct Prototype {
  struct Upvalue {
    bool local = false;  ///< Of the enclosing function. Or else it is one of that one's upvalues.
    std::size_t index = 0;
    std::string_view name;
  };

  std::vector<std::uint32_t> code;
  std::vector<int> lines;                   ///< By instruction.
  std::vector<std::string_view> constants;  ///< Empty for those that are no strings.
  std::vector<Upvalue> upvalues;
  std::vector<Prototype> inner;
};

/// It trusts its bytes, which Lua has just written.
class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : rest_(dump.substr(header_size)) {}

  Prototype function() {
    Prototype read;
    text();
    const auto first_line = static_cast<int>(number());
    number();
    take(3);
    read.code.resize(number());
    for (std::uint32_t& instruction : read.code)
      std::memcpy(&instruction, take(sizeof instruction).data(), sizeof instruction);
    read.constants.resize(number());
    for (std::string_view& constant : read.constants) {
      const unsigned type = byte() & 15U;
      if (type == LUA_TNUMBER) take(sizeof(lua_Number));
      if (type == LUA_TSTRING) constant = text();
    }
    read.upvalues.resize(number());
    for (Prototype::Upvalue& upvalue : read.upvalues) {
      upvalue = {byte() != 0, byte()};
      byte();
    }
    read.inner.resize(number());
    for (Prototype& inner : read.inner) inner = function();
    read.lines = lines(first_line);
    for (std::size_t locals = number(); locals > 0; --locals) {
      text();
      number();
      number();
    }
    for (std::size_t i = 0, names = number(); i < names; ++i) read.upvalues.at(i).name = text();
    return read;
  }

 private:
  static constexpr std::size_t header_size = 16 + sizeof(lua_Integer) + sizeof(lua_Number);

  std::string_view take(std::size_t size) {
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(take(1).front()); }
  /// Seven bits at a time, highest first. The last byte is marked.
  std::size_t number() {
    std::size_t value = 0;
    for (unsigned next = 0; next < 128; value = (value << 7U) | (next & 127U)) next = byte();
    return value;
  }
  std::string_view text() {
    const std::size_t size = number();
    return take(size == 0 ? 0 : size - 1);
  }

  /// Each is a small step from the one before, unless it is listed whole.
  std::vector<int> lines(int line) {
    const std::string_view steps = take(number());
    std::map<std::size_t, int> whole;
    for (std::size_t count = number(); count > 0; --count) {
      const std::size_t instruction = number();
      whole[instruction] = static_cast<int>(number());
    }
    std::vector<int> all;
    for (const char step : steps) {
      const auto listed = whole.find(all.size());
      all.push_back(line = listed != whole.end() ? listed->second
                                                 : line + static_cast<std::int8_t>(step));
    }
    return all;
  }

  std::string_view rest_;
};

/// `lasting` says which of its upvalues were made before the call.
void list_uses(const Prototype& function, const std::vector<bool>& lasting,
               std::vector<OuterUse>& uses) {
  constexpr std::uint32_t set_upvalue = 10;
  constexpr std::uint32_t get_upvalue_field = 11;
  constexpr std::uint32_t set_upvalue_field = 15;
  using enum OuterUse::Kind;
  for (std::size_t i = 0; i < function.code.size(); ++i) {
    const std::uint32_t instruction = function.code[i];
    const std::uint32_t operation = instruction & 127U;
    const std::size_t a = instruction >> 7U & 255U;
    const std::size_t b = instruction >> 16U & 255U;
    const std::size_t c = instruction >> 24U;
    const auto add = [&](OuterUse::Kind kind, std::string_view name) {
      uses.push_back({kind, std::string(name), function.lines.at(i)});
    };
    const auto is_globals = [&](std::size_t upvalue) {
      return lasting.at(upvalue) && function.upvalues[upvalue].name == "_ENV";
    };
    if (operation == set_upvalue && lasting.at(b)) add(writes_upvalue, function.upvalues[b].name);
    if (operation == get_upvalue_field && is_globals(b))
      add(reads_global, function.constants.at(c));
    if (operation == set_upvalue_field && lasting.at(a))
      is_globals(a) ? add(writes_global, function.constants.at(b))
                    : add(writes_upvalue, function.upvalues[a].name);
  }
  for (const Prototype& inner : function.inner) {
    std::vector<bool> inherited;
    inherited.reserve(inner.upvalues.size());
    for (const Prototype::Upvalue& upvalue : inner.upvalues)
      inherited.push_back(!upvalue.local && lasting.at(upvalue.index));
    list_uses(inner, inherited, uses);
  }
}

int append_bytes(lua_State* /*lua*/, const void* bytes, std::size_t size, void* dump) {
  static_cast<std::string*>(dump)->append(static_cast<const char*>(bytes), size);
  return 0;
}

}  // namespace

std::vector<OuterUse> outer_uses(lua_State* lua) {
  std::string dump;
  lua_dump(lua, append_bytes, &dump, 0);
  const Prototype function = DumpReader(dump).function();
  std::vector<OuterUse> uses;
  list_uses(function, std::vector(function.upvalues.size(), true), uses);
  return uses;
}

}  // namespace riposte::script
