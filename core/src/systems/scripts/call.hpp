// One call of a handler, and what it leaves to be done, as plain data.
#pragma once

#include <map>
#include <vector>

#include "base/simd_buffer.hpp"
#include "riposte/script.hpp"
#include "state/cast_state.hpp"

namespace riposte {

/// On whose behalf a handler runs.
struct CallContext {
  std::uint32_t handler = 0;
  Source source;  ///< Of what it asks for.
  EntityId self{};
  std::uint32_t status = 0;  ///< The serial number of the one on `self` that it belongs to.
};

struct ScriptCall {
  CallContext context;
  ScriptEvent event;
  std::uint32_t cast = 0;  ///< The serial number of the record that it can read.
  std::int64_t lag = 0;
};

struct AskedRequest {
  ScriptRequest request;
  CallContext context;
  bool waits = false;  ///< For a teleport or a revival of its unit that the same call asked for.
};

/// Kept from one call to the next only for its capacity.
struct CallMemory {
  /// Each is to another variable, so their order does not matter.
  std::map<std::pair<const Variable*, EntityId>, ScriptValue> writes;
  std::vector<ScriptRequest> requests;
  SimdBuffer<std::uint32_t> colliders;
  std::vector<EntityId> found;
};

}  // namespace riposte
