// What is stored of a referee.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/referee.hpp"
#include "terrain/wall_history.hpp"

namespace riposte::storage {

/// How a body came to a sample from the one before it.
enum class Arrival : std::uint8_t { moved, teleported, appeared, removed };

struct SampleRecord {
  referee::Time time{};
  referee::Time set_off{};
  Pose pose;
  BodyShape shape;
  Arrival arrival{};
  bool new_parts = false;  ///< Or else it has those of the sample before.
  std::vector<referee::BodyPart> parts;
};

struct BodyRecord {
  referee::Id id = 0;
  std::uint32_t team = 0;
  std::vector<SampleRecord> samples;
  std::vector<std::pair<std::uint64_t, referee::Time>> cooldowns;
};

struct RefereeRecord {
  referee::Options options;
  std::vector<referee::Time> advances;
  referee::Time forgotten{};
  std::vector<Wall> walls;
  std::vector<BodyRecord> bodies;  ///< In order of id.
  std::vector<WallChange> wall_changes;
};

std::string encode(const RefereeRecord& referee);
/// Reads any format. What it gives has yet to be checked.
std::optional<RefereeRecord> decode_referee(std::string_view bytes);

namespace v1 {
/// Empty unless the bytes are a whole referee of format 1.
std::optional<RefereeRecord> decode_referee(std::string_view bytes);
}  // namespace v1

}  // namespace riposte::storage
