// The evidence of a violation or of a referee's ruling: some plain sentences and a picture.
#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "tools/review/rooms.hpp"

namespace riposte::review {

/// Sentences, each under its heading.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// Along the ground, in millimetres.
inline double gap_between(Position a, Position b) {
  return std::hypot((a.x - b.x).count, (a.z - b.z).count);
}

/// To the nearest millimetre.
inline double shown_metres(double millimetres) { return std::round(millimetres) / 1000; }

/// All of its text but `player` is safe to print.
struct Sheet {
  journal::fs::path room;
  std::uint64_t sequence = 0;
  Tick tick;
  journal::WallTime time{};
  std::string headline;
  Facts facts;
  std::string svg;
  std::string player;     ///< The offender's or the caster's id, as it is. Empty for an NPC.
  bool verified = false;  ///< Running those ticks again gave what was recorded.
};

}  // namespace riposte::review
