// Reads what a compiled function would do to whatever outlasts a call. Lua has no hook for writing
// an upvalue, so this is how a handler is kept from holding state in one.
#pragma once

#include <string>
#include <vector>

#include <lua.hpp>

namespace riposte::script {

struct OuterUse {
  enum class Kind : std::uint8_t {
    reads_global,
    writes_global,
    writes_upvalue,  ///< Or a field of one.
  };
  Kind kind{};
  std::string name;
  int line = 0;
};

/// Of the Lua function on top of the stack, and of those that it would make.
std::vector<OuterUse> outer_uses(lua_State* lua);

}  // namespace riposte::script
