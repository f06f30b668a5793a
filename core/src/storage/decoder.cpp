#include "storage/decoder.hpp"

namespace riposte::storage {

Decoder::Decoder(std::string_view bytes, const Dictionary& dictionary)
    : bytes_(bytes), dictionary_(&dictionary) {
  next_key();
}

void Decoder::forget_names() {
  for (std::vector<std::uint32_t>& ids : spelt_) ids.clear();
}

bool Decoder::next_key() {
  if (bytes_.left() == 0) {
    key_ = end_of_bytes;
  } else if (!bytes_.read_varint(key_) || key_ == end_of_bytes) {
    key_ = damaged_key;
  }
  return true;
}

bool Decoder::read(double& number) {
  std::string_view bytes;
  if (!type_is(WireType::fixed64) || !bytes_.read_bytes(sizeof number, bytes)) return false;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < sizeof bits; ++i)
    bits |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
  number = std::bit_cast<double>(bits);
  return next_key();
}

bool Decoder::read(std::string& text) {
  std::string_view bytes;
  if (!type_is(WireType::text) || !bytes_.read_text(bytes)) return false;
  text = bytes;
  return next_key();
}

bool Decoder::read_id(NameKind kind, std::uint32_t& id) {
  std::vector<std::uint32_t>& spelt = spelt_[static_cast<std::size_t>(kind)];
  if (type_is(WireType::text)) {
    std::string_view name;
    if (!bytes_.read_text(name)) return false;
    const std::optional<std::uint32_t> known = dictionary_->id_of(kind, name);
    if (!known) lacking_.emplace_back(kind, name);
    id = spelt.emplace_back(known.value_or(UINT32_MAX));
    return next_key();
  }
  std::uint64_t number = 0;
  if (!read(number)) return false;
  const bool nameless = number % 2 == 1;
  number /= 2;
  if (nameless ? number > UINT32_MAX : number >= spelt.size()) return false;
  id = nameless ? static_cast<std::uint32_t>(number) : spelt[number];
  return true;
}

}  // namespace riposte::storage
