#include "admin/access.hpp"

#include <algorithm>

#include "crypto/crypto.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

bool is_from_another_page(const AccessHeaders& headers) {
  if (headers.fetch_site == "cross-site" || headers.fetch_site == "same-site") return true;
  const std::string origin = lower_case(headers.origin);
  const std::string host = lower_case(headers.host);
  return !origin.empty() && origin != "http://" + host && origin != "https://" + host;
}

/// The owner of a public name can point it at this machine, and its pages then have our origin.
bool is_public_name(std::string_view host) {
  const std::string_view name = host.substr(0, host.find(':'));
  return !host.starts_with('[') && name.find('.') != std::string_view::npos &&
         name.find_first_not_of("0123456789.") != std::string_view::npos;
}

}  // namespace

std::optional<Problem> check_access(const AccessHeaders& headers,
                                    std::span<const std::string> keys) {
  if (is_from_another_page(headers))
    return Problem{"forbidden", "Origin", "a web page from another origin cannot use this port"};
  if (keys.empty()) {
    if (!is_public_name(headers.host)) return std::nullopt;
    return Problem{
        "forbidden", "Host",
        "must be an address, or a name with no dot, unless the server has an --admin-key"};
  }
  constexpr std::string_view scheme = "bearer ";
  const std::string_view given = headers.authorization;
  if (lower_case(given.substr(0, scheme.size())) != scheme)
    return Problem{"unauthorized", "Authorization", "must be \"Bearer\" and the admin key"};
  if (std::ranges::any_of(keys, [&](const std::string& key) {
        return same_secret(key, given.substr(scheme.size()));
      }))
    return std::nullopt;
  return Problem{"unauthorized", "Authorization", "holds no admin key of this server"};
}

}  // namespace riposte
