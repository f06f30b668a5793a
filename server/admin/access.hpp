// Decides from its headers whether a request may use the admin port.
#pragma once

#include <span>

#include "control/control_request.hpp"

namespace riposte {

/// Each is empty if it was not sent.
struct AccessHeaders {
  std::string_view authorization;
  std::string_view host;
  std::string_view origin;
  std::string_view fetch_site;
};

/// With no keys the port is open.
std::optional<Problem> check_access(const AccessHeaders& headers,
                                    std::span<const std::string> keys);

}  // namespace riposte
