#include "client_sim/objective.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

namespace riposte::sim {

std::optional<Position> objective_of(const client::Session& session) {
  const auto text = session.property(session.id(), "objective");
  if (!text) return std::nullopt;
  std::istringstream words{std::string(*text)};
  const std::vector<double> parts(std::istream_iterator<double>(words), {});
  const auto in_the_world = [](double part) { return std::abs(part) <= 1e6; };
  if (parts.size() < 2 || parts.size() > 3 || !std::ranges::all_of(parts, in_the_world))
    return std::nullopt;
  return Position{metres(parts.front()), metres(parts.size() == 3 ? parts[1] : 0),
                  metres(parts.back())};
}

}  // namespace riposte::sim
