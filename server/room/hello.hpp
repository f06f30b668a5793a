// Checks a client's first message.
#pragma once

#include <map>
#include <span>

#include "common/token.hpp"
#include "riposte/game.hpp"
#include "room/link.hpp"

namespace riposte {

/// Who wants to play, where, and as what. The room chooses whatever is empty.
struct Applicant : Claims {
  bool vouched = false;  ///< By a token.
  std::string ticket;    ///< If it is resuming. Only its room counts then.
  std::uint64_t received = 0;
  bool wants_lane = false;
  /// Why the server takes no new players now. It keeps out nobody who has a session.
  std::optional<Dismissal> unwelcome;
};

/// A server with no keys is open to all. `now` is in seconds since 1970.
tl::expected<Applicant, Dismissal> read_hello(std::string_view message,
                                              std::span<const TokenKey> keys = {}, double now = 0);

/// What an applicant asks for, by one game's ids.
struct Wishes {
  std::optional<TeamId> team;
  std::optional<ArchetypeId> archetype;
  std::vector<std::pair<AttributeId, double>> attributes;
};

tl::expected<Wishes, Dismissal> wishes_of(const Applicant& applicant, const Game& game);

}  // namespace riposte
