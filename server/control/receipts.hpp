// Makes a batch that has a key apply once, however often it is sent.
#pragma once

#include "control/errand.hpp"
#include "room/chronicle.hpp"

namespace riposte {

inline constexpr int max_batch_items = 100'000;

/// Finishes the errand if its batch cannot be taken, or has been already. Returns whether it did.
bool settle_at_once(Errand& errand, const Chronicle& chronicle);

/// For a batch that has its whole answer. It does nothing for one that has no key.
void note_receipt(Errand& errand, Chronicle& chronicle);

}  // namespace riposte
