#include "transport/address.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "text/text.hpp"

namespace riposte {

tl::expected<Address, std::string> parse_address(std::string_view text, std::uint16_t usual_port) {
  Address address{.port = usual_port};
  std::string_view host = text;
  bool valid = true;
  const bool bracketed = text.starts_with('[');
  if (bracketed ? !text.ends_with(']') : std::ranges::count(text, ':') == 1) {
    host = text.substr(0, text.rfind(':'));
    const std::string_view port = text.substr(text.rfind(':') + 1);
    const auto [rest, error] = std::from_chars(port.begin(), port.end(), address.port);
    valid = error == std::errc{} && rest == port.end() && address.port != 0;
  }
  if (bracketed && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!valid || host.empty() || host.find_first_of("[]/ ") != std::string_view::npos) {
    return tl::unexpected(in_quotes(text) + " is not HOST:PORT, such as 127.0.0.1:7777");
  }
  address.host = host;
  return address;
}

tl::expected<std::pair<Address, std::string>, std::string> parse_server_address(
    std::string_view text, bool websocket) {
  const std::size_t slash = websocket ? std::min(text.find('/'), text.size()) : text.size();
  const std::string_view path = text.substr(slash);
  const auto address =
      parse_address(text.substr(0, slash), websocket ? default_web_port : default_game_port);
  if (!address || path.starts_with("//"))
    return tl::unexpected(in_quotes(text) + " is not HOST:PORT, such as 127.0.0.1:7777");
  if (std::ranges::any_of(path, [](char letter) { return letter <= ' ' || letter > '~'; }))
    return tl::unexpected("the path of " + in_quotes(text) + " must be percent-encoded");
  return std::pair(*address, std::string(path.empty() ? "/" : path));
}

std::string format_address(const Address& address) {
  if (address.host.find(':') == std::string::npos)
    return fmt::format("{}:{}", address.host, address.port);
  return fmt::format("[{}]:{}", address.host, address.port);
}

}  // namespace riposte
