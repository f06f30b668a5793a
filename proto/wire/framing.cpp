#include "wire/framing.hpp"

namespace riposte::wire {
namespace {

constexpr std::uint8_t more_follows = 0x80;
constexpr std::size_t max_length_bytes = 5;
constexpr std::uint64_t length_delimited = 2;

}  // namespace

void append_varint(std::string& out, std::uint64_t value) {
  for (; value >= more_follows; value >>= 7U)
    out.push_back(static_cast<char>(value | more_follows));
  out.push_back(static_cast<char>(value));
}

void append_field_header(std::string& out, int field, std::size_t size) {
  append_varint(out, (static_cast<std::uint64_t>(field) << 3U) | length_delimited);
  append_varint(out, size);
}

void append_number(std::string& out, int field, std::uint64_t value) {
  if (value == 0) return;
  append_varint(out, static_cast<std::uint64_t>(field) << 3U);
  append_varint(out, value);
}

void append_bytes(std::string& out, int field, std::string_view bytes) {
  append_field_header(out, field, bytes.size());
  out += bytes;
}

void append_message(std::string& out, int field, const google::protobuf::MessageLite& message) {
  append_field_header(out, field, message.ByteSizeLong());
  message.AppendToString(&out);
}

void append_frame(std::string& out, const google::protobuf::MessageLite& message) {
  append_varint(out, message.ByteSizeLong());
  message.AppendToString(&out);
}

void append_spliced_frame(std::string& out, int field, const google::protobuf::MessageLite& message,
                          std::string_view more) {
  const std::size_t size = message.ByteSizeLong() + more.size();
  std::string header;
  append_field_header(header, field, size);
  append_varint(out, header.size() + size);
  out += header;
  message.AppendToString(&out);
  out += more;
}

bool parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

void Deframer::feed(std::string_view bytes) {
  if (oversized_) return;
  buffer_.erase(0, std::exchange(taken_, 0));
  buffer_.append(bytes);
}

std::optional<std::string_view> Deframer::next() {
  const std::string_view rest = std::string_view(buffer_).substr(taken_);
  std::uint64_t length = 0;
  for (std::size_t i = 0; i < rest.size() && !oversized_; ++i) {
    const auto byte = static_cast<std::uint8_t>(rest[i]);
    length |= std::uint64_t{byte & 0x7FU} << (7 * i);
    oversized_ = length > max_message_ || i == max_length_bytes;
    if (oversized_ || (byte & more_follows) != 0) continue;
    if (rest.size() - (i + 1) < length) break;
    taken_ += i + 1 + length;
    return rest.substr(i + 1, length);
  }
  return std::nullopt;
}

}  // namespace riposte::wire
