#include "storage/referee_record.hpp"

#include "storage/decoder.hpp"
#include "storage/encoder.hpp"
#include "storage/format.hpp"
#include "storage/referee_fields.hpp"

namespace riposte::storage {

RIPOSTE_FIELDS(SampleRecord, (1, time), (2, set_off), (3, pose), (4, shape), (5, arrival),
               (6, new_parts), (7, parts))
RIPOSTE_FIELDS(BodyRecord, (1, id), (2, team), (3, samples), (4, cooldowns))
RIPOSTE_FIELDS(RefereeRecord, (1, options), (2, advances), (3, forgotten), (4, walls), (5, bodies),
               (6, wall_changes))

std::string encode(const RefereeRecord& referee) {
  Encoder encoder(default_of<Dictionary>());
  encoder.put(format_version, referee);
  return std::string(encoder.bytes());
}

std::optional<RefereeRecord> decode_referee(std::string_view bytes) {
  if (auto old = v1::decode_referee(bytes)) return old;
  RefereeRecord referee;
  Decoder decoder(bytes, default_of<Dictionary>());
  if (!decoder.get(format_version, referee) || !decoder.at_end()) return std::nullopt;
  return referee;
}

}  // namespace riposte::storage
