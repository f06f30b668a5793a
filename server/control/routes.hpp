// The control API as HTTP has it: a route and its JSON become a request, and a response becomes
// JSON.
#pragma once

#include "control/control_request.hpp"

namespace riposte {

inline constexpr std::size_t max_request_bytes = std::size_t{16} << 20U;

/// `target` is a path and its query.
std::optional<Problem> read_route(std::string_view method, std::string_view target,
                                  std::string_view body, v1::Request& request);
/// Those that the target takes, such as "GET, POST".
std::string methods_of(std::string_view target);

/// Empty if the target's query has no such key.
std::string query_value(std::string_view target, std::string_view key);

unsigned status_of(const v1::Response& response);
std::string json_of(const v1::Response& response);

}  // namespace riposte
