// A server's address as people write it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace riposte {

inline constexpr std::uint16_t default_game_port = 7777;

struct Address {
  std::string host;
  std::uint16_t port = default_game_port;
};

/// "HOST", "HOST:PORT" or "[IPV6]:PORT".
tl::expected<Address, std::string> parse_address(std::string_view text);
std::string format_address(const Address& address);

}  // namespace riposte
