// Where the bodies that have had one id were, over a referee's history.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "riposte/referee.hpp"
#include "storage/referee_record.hpp"

namespace riposte::referee {

using storage::Arrival;

struct Sample {
  Time time{};
  Time set_off{};  ///< Until then it stood at the sample before.
  Pose pose;
  BodyShape shape;  ///< If it has parts, a cylinder round them.
  Arrival arrival{};
  std::shared_ptr<const std::vector<BodyPart>> parts;  ///< Null if it has none.
};

/// A body at one time, and what has become of it since.
struct Seen {
  Body body;
  bool teleported = false;
  bool removed = false;
  std::span<const BodyPart> parts;
};

struct Track {
  Id id = 0;
  std::uint32_t team = 0;
  std::vector<Sample> samples;                            ///< In order of time. Never empty.
  std::vector<std::pair<std::uint64_t, Time>> cooldowns;  ///< When each key is ready.

  [[nodiscard]] bool present() const { return samples.back().arrival != Arrival::removed; }
  /// Those that any time from then on needs.
  [[nodiscard]] std::span<const Sample> since(Time time) const;
  /// Empty if no body had the id then.
  [[nodiscard]] std::optional<Seen> at(Time time) const;
  /// Keeps what any time from then on needs.
  void forget_before(Time time);
};

}  // namespace riposte::referee
