// What the arena's routes answer with.
#pragma once

#include <algorithm>
#include <string>

#include <tl/expected.hpp>

#include "control/control_request.hpp"
#include "tools/review/sheet.hpp"

namespace riposte::viewer {

/// An encoded message.
using Response = tl::expected<std::string, Problem>;

inline tl::unexpected<Problem> not_found(std::string text) {
  return tl::unexpected(Problem{"not_found", "", std::move(text)});
}

/// To a message that has them.
void add_facts(const review::Facts& facts, auto& message) {
  for (const auto& [heading, words] : facts) {
    auto& fact = *message.add_facts();
    fact.set_heading(heading);
    fact.set_words(words);
  }
}

/// 1 for a score that would warn its player.
inline double severity_of(double score, const Conduct& conduct) {
  return score / std::max(conduct.thresholds[1].value_or(20), 1e-3);
}

}  // namespace riposte::viewer
