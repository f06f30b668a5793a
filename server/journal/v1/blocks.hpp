// Frozen. Reads the contents of release 1's blocks.
#pragma once

#include "journal/codec.hpp"

namespace riposte::journal {

/// Its entries come without their hashes, which were of release 1's memory.
bool decode_format_1(BlockKind kind, std::string_view content, const OnRecord& on_record);

}  // namespace riposte::journal
