#include "tools/review/offences.hpp"

#include <cmath>

#include <fmt/format.h>

namespace riposte::review {
namespace {

std::optional<Offence> offence_for(referee::Reason reason) {
  switch (reason) {
    case referee::Reason::out_of_range: return Offence::reach;
    case referee::Reason::cooldown: return Offence::cooldown;
    case referee::Reason::rewind: return Offence::backtrack;
    default: return std::nullopt;
  }
}

}  // namespace

std::string offence_in_words(Offence offence, std::int64_t excess) {
  constexpr std::array<std::string_view, offence_count> phrases{
      "moved too fast",      "rose or fell too fast",
      "went through a wall", "reached too far",
      "cast too early",      "claimed too old a moment",
      "repeated an input",   "gave an order that is not its to give",
      "sent too many inputs"};
  const auto index = static_cast<std::size_t>(offence);
  std::string phrase(index < phrases.size() ? phrases.at(index) : "broke an unknown rule");
  if (excess <= 0) return phrase;
  return offence == Offence::cooldown || offence == Offence::backtrack
             ? fmt::format("{}, by {} ms", phrase, excess)
             : fmt::format("{}, by {} m", phrase, static_cast<double>(excess) / 1000);
}

std::optional<Violation> violation_in(const journal::Judged& judged) {
  if (!judged.caster) return std::nullopt;
  if (const auto offence = offence_for(judged.ruling.reason)) return Violation{{}, *offence};
  std::optional<Violation> worst;
  for (const referee::Target& target : judged.ruling.targets) {
    if (const auto offence = offence_for(target.reason)) return Violation{{}, *offence};
    // Only one that was named is listed though the area did not touch it.
    if (target.decision != referee::Decision::miss || target.reason != referee::Reason::none)
      continue;
    const std::int64_t miss = std::llround(-target.margin.value_or(0));
    if (!worst || miss > worst->excess) worst = Violation{{}, Offence::reach, miss};
  }
  return worst;
}

}  // namespace riposte::review
