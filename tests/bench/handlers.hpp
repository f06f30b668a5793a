// What a script's call costs. handler/riposte is a step with 1,000 calls of a handler that reads
// four fields, and handler/none is that step without them. handler/lua is 1,000 bare calls that
// read four fields of a C object, and handler/lua_table of a plain table.
#pragma once

namespace riposte::bench {

void register_handlers();

}  // namespace riposte::bench
