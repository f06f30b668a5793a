// Checks a client's first message.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "riposte/game.hpp"
#include "room/link.hpp"

namespace riposte {

/// Who wants to play, where, and as what. The room chooses whatever is empty.
struct Applicant {
  std::string name;
  std::string room;
  std::optional<TeamId> team;
  std::optional<ArchetypeId> archetype;
};

tl::expected<Applicant, Dismissal> read_hello(std::string_view message, const Game& game);

}  // namespace riposte
