// A server's address as people write it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tl/expected.hpp>
#include <utility>

namespace riposte {

inline constexpr std::uint16_t default_game_port = 7777;
inline constexpr std::uint16_t default_web_port = 7778;

struct Address {
  std::string host;
  std::uint16_t port = default_game_port;
};

/// "HOST", "HOST:PORT" or "[IPV6]:PORT".
tl::expected<Address, std::string> parse_address(std::string_view text,
                                                 std::uint16_t usual_port = default_game_port);
/// Of a server's port for players. For WebSocket it can end in a path, which is otherwise "/".
tl::expected<std::pair<Address, std::string>, std::string> parse_server_address(
    std::string_view text, bool websocket);
std::string format_address(const Address& address);

}  // namespace riposte
