#include "storage/encoder.hpp"

namespace riposte::storage {
namespace {

constexpr std::size_t longest_varint = 10;

[[gnu::always_inline]] inline char* put_varint(char* out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) *out++ = static_cast<char>(number | 0x80U);
  *out++ = static_cast<char>(number);
  return out;
}

[[gnu::noinline]] void grow(std::string& buffer, std::size_t least) {
  buffer.resize(std::max(least, 2 * buffer.size()));
}

}  // namespace

void Encoder::clear() {
  size_ = 0;
  for (auto& [ids, places] : spelt_) {
    for (const std::uint32_t id : ids) places[id] = 0;
    ids.clear();
  }
}

[[gnu::always_inline]] inline char* Encoder::make_room(std::size_t bytes) {
  if (size_ + bytes > buffer_.size()) [[unlikely]]
    grow(buffer_, size_ + bytes);
  return buffer_.data() + size_;
}

void Encoder::append_varint(std::uint64_t number) {
  char* start = make_room(longest_varint);
  size_ += static_cast<std::size_t>(put_varint(start, number) - start);
}

void Encoder::write_number(Tag tag, std::uint64_t number) {
  char* start = make_room(2 * longest_varint);
  const char* end = put_varint(put_varint(start, key_of(tag, WireType::varint)), number);
  size_ += static_cast<std::size_t>(end - start);
}

void Encoder::write_fixed64(Tag tag, std::uint64_t bits) {
  append_varint(key_of(tag, WireType::fixed64));
  char* out = make_room(sizeof bits);
  for (std::size_t i = 0; i < sizeof bits; ++i) out[i] = static_cast<char>(bits >> (8 * i));
  size_ += sizeof bits;
}

void Encoder::write_text(Tag tag, std::string_view text) {
  append_varint(key_of(tag, WireType::text));
  append_varint(text.size());
  size_ += text.copy(make_room(text.size()), text.size());
}

void Encoder::write_id(Tag tag, NameKind kind, std::uint32_t id, Presence presence) {
  const std::string_view name = dictionary_->name_of(kind, id);
  if (name.empty()) {
    if (presence == Presence::always) write_number(tag, (std::uint64_t{id} * 2) + 1);
    return;
  }
  // A name is never left out, since which one has the default id depends on the numbering.
  auto& [ids, places] = spelt_[static_cast<std::size_t>(kind)];
  if (id >= places.size()) places.resize(std::size_t{id} + 1);
  if (places[id] > 0) {
    write_number(tag, std::uint64_t{places[id] - 1} * 2);
  } else {
    ids.push_back(id);
    places[id] = static_cast<std::uint32_t>(ids.size());
    write_text(tag, name);
  }
}

}  // namespace riposte::storage
