#include "wire/framing.hpp"

#include <array>

namespace riposte::wire {
namespace {

constexpr std::uint8_t more_follows = 0x80;
constexpr std::size_t max_length_bytes = 5;
constexpr std::uint64_t length_delimited = 2;

void append_tagged(std::string& out, std::uint64_t tag, std::uint64_t value) {
  std::array<char, 2 * max_varint_size> bytes{};
  const char* end = write_varint(write_varint(bytes.data(), tag), value);
  out.append(bytes.data(), static_cast<std::size_t>(end - bytes.data()));
}

}  // namespace

void append_varint(std::string& out, std::uint64_t value) {
  std::array<char, max_varint_size> bytes{};
  out.append(bytes.data(),
             static_cast<std::size_t>(write_varint(bytes.data(), value) - bytes.data()));
}

void append_field_header(std::string& out, int field, std::size_t size) {
  append_tagged(out, (static_cast<std::uint64_t>(field) << 3U) | length_delimited, size);
}

void append_number(std::string& out, int field, std::uint64_t value) {
  if (value != 0) append_tagged(out, static_cast<std::uint64_t>(field) << 3U, value);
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

std::optional<std::string_view> sole_field(std::string_view message, int field) {
  const bool fits = message.size() >= 2 && message.size() - 2 < more_follows &&
                    message[0] == static_cast<char>((field * 8) + 2) &&
                    message[1] == static_cast<char>(message.size() - 2);
  return fits ? std::optional(message.substr(2)) : std::nullopt;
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
