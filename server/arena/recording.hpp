// Reads from a room's journal what the arena shows of it. Each call waits for the disk.
#pragma once

#include <tl/expected.hpp>

#include "control/control_request.hpp"
#include "journal/folder.hpp"

namespace riposte::viewer {

/// An encoded message.
using Found = tl::expected<std::string, Problem>;

/// A `Timeline`.
Found read_timeline(const journal::fs::path& room);

/// What a spectator would have been sent, for a few seconds from that tick.
Found read_clip(const journal::fs::path& room, Tick from);

/// The map's file. The first waits for no disk.
Found map_of_game(const Game& game);
Found read_map(const journal::fs::path& room);

/// Names a hit, or with no victim a refusal.
struct VerdictRef {
  Tick tick;
  EntityId caster{};  ///< None if a hit's victim could not see it.
  SkillId skill{};
  std::uint64_t sequence = 0;  ///< 0 for any.
  EntityId victim{};
};

/// A `Case`.
Found read_case(const journal::fs::path& room, const VerdictRef& citation);

}  // namespace riposte::viewer
