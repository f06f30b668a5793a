// Turns a room's notes and events into the messages that a backend reads.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "journal/entry.hpp"
#include "riposte/v1/results.pb.h"

namespace riposte {

/// The room that results come from.
struct Origin {
  std::string room;
  std::string instance;
  std::shared_ptr<const Game> game;
};

/// For each of them after that number. The message lasts only for the call.
void tell(const journal::Results& results, const Origin& origin, std::uint64_t after,
          const std::function<void(v1::Result&)>& take);

void write_ruling(const referee::Ruling& ruling, v1::Ruling& out);

inline double in_milliseconds(referee::Time time) {
  return static_cast<double>(time.count()) / 1000;
}

template <class List>
void write_position(Position at, List& out) {
  for (const Length coordinate : {at.x, at.y, at.z}) out.Add(coordinate.count / 1000.0);
}

}  // namespace riposte
