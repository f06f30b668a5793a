// The evidence of a violation or of a referee's ruling: some plain sentences and a picture.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tools/review/rooms.hpp"

namespace riposte::review {

/// All of its text but `player` is safe to print.
struct Sheet {
  journal::fs::path room;
  std::uint64_t sequence = 0;
  Tick tick;
  journal::WallTime time{};
  std::string headline;
  std::vector<std::pair<std::string, std::string>> facts;  ///< Each under its heading.
  std::string svg;
  std::string player;     ///< The offender's or the caster's id, as it is. Empty for an NPC.
  bool verified = false;  ///< Running those ticks again gave what was recorded.
};

}  // namespace riposte::review
