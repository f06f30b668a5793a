// Finds the evidence for any one result: of a cast, a death, a violation or a ruling.
#pragma once

#include <variant>

#include "tools/review/explanation.hpp"
#include "tools/review/sheet.hpp"

namespace riposte::review {

using Findings = std::variant<Explanation, Sheet>;

/// A death has the evidence of the hit that caused it, and an alarm that of its violation.
tl::expected<Findings, std::string> findings_for(const journal::fs::path& room,
                                                 std::uint64_t sequence, const OnItem& on_item);

std::string text_of(const Sheet& sheet);

}  // namespace riposte::review
