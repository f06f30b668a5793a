// Base64, as in RFC 4648.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace riposte {

std::string to_base64(std::string_view bytes);
/// With `-` and `_`, and no padding.
std::string to_base64_url(std::string_view bytes);
/// Takes either alphabet, with or without padding.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace riposte
