#include "room/hello.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "common/text.hpp"
#include "document/spelling.hpp"
#include "room/limits.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

auto bad_hello(std::string detail) {
  return tl::unexpected(Dismissal{v1::Farewell::REASON_BAD_HELLO, std::move(detail)});
}

auto unknown(std::string_view what, const std::string& name,
             std::span<const std::string_view> known) {
  return bad_hello(
      fmt::format("unknown {} {}; {}", what, in_quotes(name), suggestion(name, known)));
}

tl::expected<Applicant, Dismissal> apply_for(const v1::Hello& hello, const Game& game) {
  Applicant applicant{hello.name(), hello.room().empty() ? "main" : hello.room()};
  if (!hello.team().empty()) {
    const std::vector<std::string_view> teams(game.teams.begin(), game.teams.end());
    const auto team = std::ranges::find(teams, hello.team());
    if (team == teams.end()) return unknown("team", hello.team(), teams);
    applicant.team = static_cast<TeamId>(team - teams.begin() + 1);
  }

  std::vector<std::string_view> playable;
  for (std::uint32_t i = 0; i < game.archetypes.size(); ++i) {
    if (!game.archetypes[i].playable) continue;
    playable.emplace_back(game.archetypes[i].name);
    if (playable.back() == hello.archetype()) applicant.archetype = ArchetypeId{i};
  }
  if (playable.empty()) return bad_hello("this game has no playable archetype");
  if (!hello.archetype().empty() && !applicant.archetype)
    return unknown("archetype", hello.archetype(), playable);
  return applicant;
}

}  // namespace

tl::expected<Applicant, Dismissal> read_hello(std::string_view message, const Game& game) {
  v1::ClientMessage first;
  if (!wire::parse(message, first) || !first.has_hello()) {
    return tl::unexpected(
        malformed("the first message must be a ClientMessage that holds a Hello"));
  }
  const v1::Hello& hello = first.hello();
  if (hello.protocol_version() != wire::protocol_version) {
    return tl::unexpected(Dismissal{v1::Farewell::REASON_WRONG_VERSION,
                                    fmt::format("protocol_version is {}, and this server speaks {}",
                                                hello.protocol_version(), wire::protocol_version)});
  }
  if (std::max(hello.name().size(), hello.room().size()) > max_name_bytes) {
    return bad_hello(fmt::format("a player's or a room's name is longer than the limit of {} bytes",
                                 max_name_bytes));
  }
  return apply_for(hello, game);
}

}  // namespace riposte
