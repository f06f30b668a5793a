#include "wire/framing.hpp"

#include <algorithm>
#include <array>

namespace riposte::wire {
namespace {

constexpr std::uint8_t more_follows = 0x80;
constexpr std::size_t max_length_bytes = 5;

char key_of_bytes(int field) { return static_cast<char>((field * 8) + 2); }

void append_frame_header(std::string& out, int field, std::size_t size) {
  std::array<char, (2 * max_varint_size) + 1> bytes{};
  char* key = write_varint(bytes.data(), field_size(size));
  *key = key_of_bytes(field);
  out.append(bytes.data(), static_cast<std::size_t>(write_varint(key + 1, size) - bytes.data()));
}

}  // namespace

void append_varint(std::string& out, std::uint64_t value) {
  std::array<char, max_varint_size> bytes{};
  out.append(bytes.data(),
             static_cast<std::size_t>(write_varint(bytes.data(), value) - bytes.data()));
}

void append_frame(std::string& out, int field, std::string_view bytes) {
  append_frame_header(out, field, bytes.size());
  out += bytes;
}

void append_frame(std::string& out, const google::protobuf::MessageLite& message) {
  append_varint(out, message.ByteSizeLong());
  message.AppendToString(&out);
}

void append_spliced_frame(std::string& out, int field, const google::protobuf::MessageLite& message,
                          std::string_view more) {
  append_frame_header(out, field, message.ByteSizeLong() + more.size());
  message.AppendToString(&out);
  out += more;
}

std::optional<std::string_view> sole_field(std::string_view message, int field) {
  const bool fits = message.size() >= 2 && message.size() - 2 < more_follows &&
                    message[0] == key_of_bytes(field) &&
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

std::optional<std::string_view> Deframer::sole_message(std::string_view bytes) const {
  const bool sole = taken_ == buffer_.size() && !bytes.empty() &&
                    bytes.size() <= std::min<std::size_t>(more_follows, max_message_) &&
                    bytes[0] == static_cast<char>(bytes.size() - 1);
  return sole ? std::optional(bytes.substr(1)) : std::nullopt;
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
