// Finds a game's handlers by what they belong to.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "riposte/script.hpp"
#include "rules/numbers.hpp"

namespace riposte {

/// A set of hooks, one bit each.
using Hooks = std::uint32_t;
constexpr Hooks bit_of(Hook hook) { return Hooks{1} << index_of(hook); }

class HandlerTable {
 public:
  explicit HandlerTable(const Game& game) {
    if (!game.scripts) return;
    for (std::uint32_t id = 0; const ScriptHandler& handler : game.scripts->handlers) {
      std::vector<Row>& rows = rows_.at(index_of(handler.owner));
      rows.resize(std::max<std::size_t>(rows.size(), handler.index + 1));
      rows[handler.index].hooks |= bit_of(handler.hook);
      rows[handler.index].handlers.at(index_of(handler.hook)) = id++;
      all_ |= bit_of(handler.hook);
      by_owner_.at(index_of(handler.owner)) |= bit_of(handler.hook);
    }
  }

  [[nodiscard]] bool has(Hook hook) const { return (all_ & bit_of(hook)) != 0; }
  /// Of all of those owners together.
  [[nodiscard]] Hooks hooks_of(HandlerOwner owner) const { return by_owner_.at(index_of(owner)); }
  [[nodiscard]] Hooks hooks_of(HandlerOwner owner, std::size_t index) const {
    const std::vector<Row>& rows = rows_.at(index_of(owner));
    return index < rows.size() ? rows[index].hooks : 0;
  }
  /// Its place among the program's handlers.
  [[nodiscard]] std::optional<std::uint32_t> find(HandlerOwner owner, std::size_t index,
                                                  Hook hook) const {
    if ((hooks_of(owner, index) & bit_of(hook)) == 0) return std::nullopt;
    return rows_.at(index_of(owner))[index].handlers.at(index_of(hook));
  }

 private:
  struct Row {
    Hooks hooks = 0;
    std::array<std::uint32_t, hook_count> handlers{};
  };

  std::array<std::vector<Row>, handler_owner_count> rows_;
  std::array<Hooks, handler_owner_count> by_owner_{};
  Hooks all_ = 0;
};

}  // namespace riposte
