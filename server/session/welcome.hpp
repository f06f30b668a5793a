// A room's first message to each player. The game is encoded once, however large its map.
#pragma once

#include <string>

#include "ops/limits.hpp"
#include "riposte/game.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte {

class SharedWelcome {
 public:
  SharedWelcome(const std::string& room, const Game& game, const Limits& limits);

  /// Appends a framed welcome, with the fields that are one player's own.
  void append(const v1::Welcome& own, std::string& out) const;
  [[nodiscard]] std::size_t size() const { return shared_.size(); }

 private:
  std::string shared_;
};

}  // namespace riposte
