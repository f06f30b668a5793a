// The limit on open files, of which each connection takes one.
#pragma once

#include <cstdint>

namespace riposte {

/// Raises the soft limit as far as the hard one, and returns it.
std::uint64_t raise_descriptor_limit();
/// Whether it is one of the last few under the limit. Those are kept for the journal, probes and
/// the backend.
bool is_reserved_descriptor(int descriptor);

}  // namespace riposte
