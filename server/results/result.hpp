// Turns a room's notes and events into the messages that a backend reads.
#pragma once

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

/// One entry's results, by their numbers.
class NumberedResults {
 public:
  NumberedResults(journal::Results results, Origin origin);

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] std::uint64_t first() const { return results_.first; }
  [[nodiscard]] std::size_t size() const { return results_.notes.size() + results_.events.size(); }
  /// The number after the last.
  [[nodiscard]] std::uint64_t end() const { return first() + size(); }
  void write(std::uint64_t sequence, v1::Result& out) const;

 private:
  journal::Results results_;  ///< Without the refused commands, which have no number.
  Origin origin_;
  std::string time_;
};

void write_ruling(const referee::Ruling& ruling, v1::Ruling& out);

inline double in_milliseconds(referee::Time time) {
  return static_cast<double>(time.count()) / 1000;
}

template <class List>
void write_position(Position at, List& out) {
  for (const Length coordinate : {at.x, at.y, at.z}) out.Add(coordinate.count / 1000.0);
}

}  // namespace riposte
