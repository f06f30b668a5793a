// Checks a client's first message.
#pragma once

#include <map>
#include <span>

#include "crypto/token.hpp"
#include "riposte/game.hpp"
#include "session/disconnection.hpp"
#include "session/features.hpp"
#include "session/transport.hpp"

namespace riposte {

/// What a client asks for, by one game's ids.
struct SpawnRequest {
  std::optional<TeamId> team;
  std::optional<ArchetypeId> archetype;
  std::vector<std::pair<AttributeId, double>> attributes;
};

/// Who wants to play, where, and as what. The room chooses whatever is empty.
struct JoinRequest : Claims {
  bool vouched = false;  ///< By a token.
  std::string ticket;    ///< If it is resuming. Only its room counts then.
  std::uint64_t received = 0;
  bool wants_lane = false;
  std::vector<std::string> features;
  /// Why the server takes no new players now. It keeps out nobody who has a session.
  std::optional<Disconnection> unwelcome;
  /// If it has been worked out ahead, to spare the room's thread.
  std::optional<tl::expected<SpawnRequest, Disconnection>> wanted;
  std::shared_ptr<const Game> wanted_in;  ///< A patch may since have replaced it.
};

/// A server with no keys is open to all. `now` is in seconds since 1970.
tl::expected<JoinRequest, Disconnection> read_hello(std::string_view message,
                                                    std::span<const TokenKey> keys = {},
                                                    double now = 0);

/// Names those of a game's features that the client lacks, if any.
std::optional<Disconnection> check_features(const JoinRequest& join_request,
                                            std::span<const ClientFeature> needed);

tl::expected<SpawnRequest, Disconnection> spawn_request_of(const JoinRequest& join_request,
                                                           const Game& game);

}  // namespace riposte
