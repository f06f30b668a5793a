// Puts an explanation into words.
#pragma once

#include "tools/review/explanation.hpp"

namespace riposte::review {

/// Its subject, in a line.
std::string headline_of(const Explanation& found);
/// Such as "hit, 0.42 m inside".
std::string words_for(const Explanation& found, const Nearby& nearby, const Evidence& strike);
std::string label_in(const Explanation& found, EntityId entity);

std::string shape_in_words(const AreaShape& shape);

std::string account_of(const Explanation& found);

}  // namespace riposte::review
