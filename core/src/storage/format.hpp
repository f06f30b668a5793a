// The version of stored data: checkpoints of worlds and referees, and the journal's blocks.
#pragma once

#include <cstdint>

namespace riposte::storage {

/// A new field needs no new version. A checkpoint's bytes are one field, with this as its tag.
inline constexpr std::uint16_t format_version = 2;

}  // namespace riposte::storage
