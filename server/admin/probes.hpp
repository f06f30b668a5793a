// The routes that monitors ask: /healthz, /readyz and /metrics. They name no player or room, and
// need no key.
#pragma once

#include "hosting/directory.hpp"

namespace riposte {

struct ProbeAnswer {
  unsigned status = 200;
  std::string body;
  std::string_view type = "text/plain; charset=utf-8";
};

/// `target` is a path and its query.
bool is_probe(std::string_view target);
ProbeAnswer answer_probe(std::string_view target, const Directory& directory);

}  // namespace riposte
