// `riposte explain`: finds one verdict in a journal, and says why it fell as it did.
#pragma once

#include "tools/review/rooms.hpp"

namespace riposte::review {

/// It asks about the latest result that fits all that is given.
struct Question {
  std::optional<std::uint64_t> result;
  std::optional<std::string> victim;
  std::optional<std::string> caster;
  std::optional<std::int64_t> tick;  ///< At or before.
  std::string svg;                   ///< A file to draw it in.
};

/// Gives the exit status.
int run_explain(const Selection& selection, const Question& question);

}  // namespace riposte::review
