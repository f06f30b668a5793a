// What each offence is called, for people, and which of a referee's rulings count as one.
#pragma once

#include <optional>
#include <string>

#include "journal/entry.hpp"

namespace riposte::review {

/// Such as "moved too fast, by 2.5 m". An excess of 0 is left out.
std::string offence_in_words(Offence offence, std::int64_t excess);

/// A check that its caster failed, or a named target that it missed. It has no entity or score.
std::optional<Violation> violation_in(const journal::Judged& judged);

}  // namespace riposte::review
