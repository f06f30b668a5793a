// Internal: what a game's scripts keep from one call to the next.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "riposte/units.hpp"

namespace riposte {

using ScriptValue = std::variant<std::monostate, bool, double, std::string, EntityId, Position>;

/// In order of name.
using ScriptValues = std::vector<std::pair<std::string, ScriptValue>>;

inline constexpr std::size_t max_script_text = 1024;
inline constexpr double max_script_number = 1e15;

/// What has a variable of its own.
enum class VariableScope : std::uint8_t { room, entity, status, cast };

struct Variable {
  std::string name;
  VariableScope scope{};
  ScriptValue initial;
};

}  // namespace riposte
