// The parts of what a script can use. Each `open` adds its part to the table of globals on top of
// the stack, and each `list` names it, as `api_names` does.
#pragma once

#include "script/machine.hpp"

namespace riposte::script {

using ApiNames = std::vector<std::string>;

/// What is left of Lua's own library.
void open_library(Machine& machine);
void list_library(ApiNames& names);
/// Whether it is what `pairs` returns, which keeps its place.
bool is_iterator(lua_CFunction function);

/// `skill`, `status` and the others, to which handlers are assigned.
void open_declarations(Machine& machine);
void list_declarations(ApiNames& names);
/// Takes the hook's name and the function from those places on the stack.
void declare(Machine& machine, HandlerOwner owner, std::uint32_t index, int key, int function);

/// The event, the cast, the status and the room.
void open_objects(Machine& machine);
void list_objects(ApiNames& names);

void open_units(Machine& machine);
void list_units(ApiNames& names);

/// `find`, `spawn` and the other functions of the world.
void open_functions(Machine& machine);
void list_functions(ApiNames& names);

/// Makes all that the table on top of the stack leads to read-only, and finds the functions that
/// would change it or that name a global that it lacks. It pops that table.
void freeze(Machine& machine, int globals);

inline void list_each(std::string_view prefix, const auto& entries, ApiNames& names) {
  for (const auto& entry : entries) names.push_back(std::string(prefix).append(entry.name));
}

}  // namespace riposte::script
