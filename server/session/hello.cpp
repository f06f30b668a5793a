#include "session/hello.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "game_file/lookup.hpp"
#include "ops/limits.hpp"
#include "session/disconnection.hpp"
#include "text/text.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

auto bad_hello(std::string detail) {
  return tl::unexpected(Disconnection{v1::Farewell::REASON_BAD_HELLO, std::move(detail)});
}

/// A name is only for show, so one that is too long is cut, between two letters.
std::string shortened(std::string name) {
  std::size_t size = std::min(name.size(), max_name_bytes);
  while (size > 0 && size < name.size() &&
         (static_cast<unsigned char>(name[size]) & 0xC0U) == 0x80U)
    --size;
  name.resize(size);
  return name;
}

tl::expected<JoinRequest, Disconnection> identify(const v1::Hello& hello,
                                                  std::span<const TokenKey> keys, double now) {
  const auto refuse = [](std::string why) { return tl::unexpected(unauthorized(std::move(why))); };
  JoinRequest join_request{{hello.name(), hello.room().empty() ? "main" : hello.room(),
                            hello.name(), hello.team(), hello.archetype()},
                           false,
                           hello.ticket(),
                           hello.received()};
  if (!hello.ticket().empty() || (keys.empty() && hello.token().empty())) return join_request;
  if (keys.empty())
    return refuse("it sent a token, and this server has no key to check it with (--token-key)");
  if (hello.token().empty()) return refuse("it sent no token");

  auto claims = check_token(hello.token(), keys, now);
  if (!claims) return refuse("its token " + claims.error());
  if (!hello.room().empty() && hello.room() != claims->room)
    return refuse(fmt::format("its token is for the room {}", in_quotes(claims->room)));
  claims->name = claims->name.empty() ? claims->player : shortened(std::move(claims->name));
  return JoinRequest{std::move(*claims), true};
}

}  // namespace

tl::expected<JoinRequest, Disconnection> read_hello(std::string_view message,
                                                    std::span<const TokenKey> keys, double now) {
  v1::ClientMessage first;
  if (!wire::parse(message, first) || !first.has_hello())
    return tl::unexpected(
        malformed("the first message must be a ClientMessage that holds a Hello"));
  const v1::Hello& hello = first.hello();
  if (hello.protocol_version() != wire::protocol_version) {
    return tl::unexpected(
        Disconnection{v1::Farewell::REASON_WRONG_VERSION,
                      fmt::format("protocol_version is {}, and this server speaks {}",
                                  hello.protocol_version(), wire::protocol_version)});
  }
  auto join_request = identify(hello, keys, now);
  if (join_request && std::max({join_request->player.size(), join_request->name.size(),
                                join_request->room.size()}) > max_name_bytes)
    return bad_hello(fmt::format("a player's or a room's name is longer than the limit of {} bytes",
                                 max_name_bytes));
  if (!join_request) return join_request;
  join_request->wants_lane = hello.lane();
  join_request->features.assign(hello.features().begin(), hello.features().end());
  return join_request;
}

std::optional<Disconnection> check_features(const JoinRequest& join_request,
                                            std::span<const ClientFeature> needed) {
  std::vector<std::string> lacking;
  for (const auto& [name, meaning] : needed) {
    if (std::ranges::count(join_request.features, name) == 0)
      lacking.push_back(fmt::format("\"{}\" ({})", name, meaning));
  }
  if (lacking.empty()) return std::nullopt;
  return bad_hello(fmt::format("this game needs a newer client, whose hello lists {}",
                               fmt::join(lacking, " and ")))
      .value();
}

tl::expected<SpawnRequest, Disconnection> spawn_request_of(const JoinRequest& join_request,
                                                           const Game& game) {
  SpawnRequest wanted;
  if (!join_request.team.empty()) {
    const auto open = std::span(game.teams)
                          .first(game.teams.size() - (join_request.vouched ? 0 : game.npc_teams));
    const auto team = look_up("team", join_request.team, open);
    if (!team) return bad_hello(team.error().with_hint());
    wanted.team = TeamId{*team + 1};
  }
  if (!join_request.archetype.empty()) {
    // A backend can give a player what none may choose.
    const auto archetype =
        look_up("archetype", join_request.archetype, game.archetypes,
                [&](const Archetype& kind) { return kind.playable || join_request.vouched; });
    if (!archetype) return bad_hello(archetype.error().with_hint());
    wanted.archetype = ArchetypeId{*archetype};
  } else if (std::ranges::none_of(game.archetypes, &Archetype::playable)) {
    return bad_hello("this game has no playable archetype");
  }
  for (const auto& [name, value] : join_request.attributes) {
    const auto attribute = look_up_attribute(name, game);
    if (!attribute) return bad_hello(attribute.error().with_hint());
    if (!(std::abs(value) <= limit_of(*attribute)))
      return bad_hello(fmt::format("its attribute {0} must be from -{1} to {1}", in_quotes(name),
                                   limit_of(*attribute)));
    wanted.attributes.emplace_back(*attribute, value);
  }
  return wanted;
}

}  // namespace riposte
