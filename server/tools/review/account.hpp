// Puts a case into words.
#pragma once

#include "tools/review/case.hpp"

namespace riposte::review {

/// Its subject, in a line.
std::string headline_of(const Case& found);
/// Such as "hit, 0.42 m inside".
std::string words_for(const Case& found, const Nearby& nearby, const Evidence& strike);
std::string label_in(const Case& found, EntityId entity);

std::string account_of(const Case& found);

}  // namespace riposte::review
