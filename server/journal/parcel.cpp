#include "journal/parcel.hpp"

#include <algorithm>

#include <boost/crc.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "journal/entry_fields.hpp"
#include "ops/limits.hpp"
#include "storage/decoder.hpp"
#include "storage/encoder.hpp"

namespace riposte::journal {

RIPOSTE_FIELDS(ParcelReference, (1, entity), (2, player))
RIPOSTE_FIELDS(CharacterParcel, (1, id), (2, player), (3, name), (4, to), (5, ticket),
               (6, last_input), (7, origin), (8, others), (9, properties), (10, state))

namespace {

constexpr std::size_t checksum_size = 4;

std::string checksum_bytes(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  std::string lowest_first;
  for (std::size_t i = 0; i < checksum_size; ++i)
    lowest_first += static_cast<char>(crc.checksum() >> (8 * i));
  return lowest_first;
}

/// Its texts go on to players and backends.
bool is_within_limits(const CharacterParcel& parcel) {
  const auto fits = [](const std::string& text, std::size_t most) {
    // The conversion leaves out what is not UTF-8.
    return text.size() <= most && boost::locale::conv::utf_to_utf<char>(text) == text;
  };
  const auto property_fits = [&](const auto& named) {
    return fits(named.first, max_name_bytes) && fits(named.second.value, max_property_bytes) &&
           named.second.shown_to <= Visibility::everyone;
  };
  return !parcel.id.character.empty() && fits(parcel.id.character, 256) &&
         parcel.id.generation < std::uint64_t{1} << 53U && fits(parcel.player, max_name_bytes) &&
         fits(parcel.name, max_name_bytes) && fits(parcel.to, max_name_bytes) &&
         std::ranges::all_of(
             parcel.others,
             [&](const ParcelReference& other) { return fits(other.player, max_name_bytes); }) &&
         std::ranges::all_of(
             parcel.properties,
             [&](const auto& member) { return std::ranges::all_of(member.second, property_fits); });
}

}  // namespace

std::string encode(const CharacterParcel& parcel) {
  const storage::Dictionary no_names;
  storage::Encoder encoder(no_names);
  encoder.put(parcel_version, parcel);
  return std::string(encoder.bytes()) + checksum_bytes(encoder.bytes());
}

std::optional<CharacterParcel> decode_parcel(std::string_view bytes) {
  if (bytes.size() < checksum_size) return std::nullopt;
  const std::string_view content = bytes.substr(0, bytes.size() - checksum_size);
  if (!bytes.ends_with(checksum_bytes(content))) return std::nullopt;
  const storage::Dictionary no_names;
  storage::Decoder decoder(content, no_names);
  CharacterParcel parcel;
  if (!decoder.get(parcel_version, parcel) || !decoder.at_end() || !is_within_limits(parcel))
    return std::nullopt;
  return parcel;
}

}  // namespace riposte::journal
