// Says why a referee ruled as it did.
#pragma once

#include "tools/review/explanation.hpp"
#include "tools/review/sheet.hpp"

namespace riposte::review {

/// Such as `7 asks "cleave": a hit on 9`. It is safe to print.
std::string headline_of(const journal::Judged& judged);

/// Asks that result's question again, on that tick.
tl::expected<Sheet, std::string> sheet_of_ruling(const journal::fs::path& room,
                                                 std::uint64_t sequence, Tick tick,
                                                 const OnItem& on_item);

}  // namespace riposte::review
