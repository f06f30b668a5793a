#include "admin/probes.hpp"

#include <fmt/format.h>

namespace riposte {
namespace {

std::string_view without_query(std::string_view target) {
  return target.substr(0, target.find('?'));
}

}  // namespace

bool is_probe(std::string_view target) {
  const std::string_view path = without_query(target);
  return path == "/healthz" || path == "/readyz" || path == "/metrics";
}

ProbeAnswer answer_probe(std::string_view target, const Directory& directory) {
  const std::string_view path = without_query(target);
  const ServerHealth health = directory.health();
  if (path == "/metrics")
    return {200, metrics::scrape(health), "text/plain; version=0.0.4; charset=utf-8"};
  if (health.hung_rooms > 0)
    return {503, fmt::format("hung rooms: {} (--hang-timeout)\n", health.hung_rooms)};
  if (path == "/readyz" && health.draining) return {503, "draining\n"};
  if (path == "/readyz" && health.overloaded) return {503, "overloaded (--max-load)\n"};
  return {200, "ok\n"};
}

}  // namespace riposte
