#include "text/base64.hpp"

#include <algorithm>

namespace riposte {
namespace {

constexpr std::string_view usual_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view url_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

std::string encode(std::string_view bytes, std::string_view digits) {
  std::string text;
  unsigned held = 0;
  unsigned bits = 0;
  for (const char byte : bytes) {
    held = (held << 8U) | static_cast<unsigned char>(byte);
    for (bits += 8; bits >= 6; bits -= 6) text += digits[(held >> (bits - 6)) & 63U];
  }
  if (bits > 0) text += digits[(held << (6 - bits)) & 63U];
  return text;
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text = encode(bytes, usual_digits);
  return text.append((4 - (text.size() % 4)) % 4, '=');
}

std::string to_base64_url(std::string_view bytes) { return encode(bytes, url_digits); }

std::optional<std::string> from_base64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('=') + 1);
  std::string bytes;
  std::size_t held = 0;
  unsigned bits = 0;
  for (const char digit : text) {
    const std::size_t value = std::min(usual_digits.find(digit), url_digits.find(digit));
    if (value == std::string_view::npos) return std::nullopt;
    held = (held << 6U) | value;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(held >> bits);
  }
  // Spare bits must be zeros, so that no two texts of one alphabet give the same bytes.
  const bool whole = bits < 6 && (held & ((1U << bits) - 1)) == 0;
  return whole ? std::optional(bytes) : std::nullopt;
}

}  // namespace riposte
