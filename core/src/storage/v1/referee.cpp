// Frozen. Release 1 stored a referee as two values: all but its bodies, and then those.
#include "storage/referee_record.hpp"
#include "storage/v1/public_layouts.hpp"

namespace riposte::storage::v1 {

RIPOSTE_V1_LAYOUT(RefereeRecord, options, advances, forgotten, walls)
RIPOSTE_V1_LAYOUT(SampleRecord, time, set_off, pose, shape, arrival)
RIPOSTE_V1_LAYOUT(BodyRecord, id, team, samples, cooldowns)

std::optional<RefereeRecord> decode_referee(std::string_view bytes) {
  RefereeRecord referee;
  Decoder decoder(bytes);
  if (!decoder.get(referee) || !decoder.get(referee.bodies) || !decoder.at_end())
    return std::nullopt;
  return referee;
}

}  // namespace riposte::storage::v1
