#include "client_sim/capacity.hpp"

#include <fmt/format.h>

#include "client_sim/report_text.hpp"
#include "common/exit_status.hpp"

namespace riposte::sim {

Report find_capacity(std::uint32_t first, std::uint32_t most, const RunTrial& run) {
  std::vector<Trial> trials;
  Report best;
  std::uint32_t passed = 0;
  std::optional<Trial> bound;  // The smallest that did not pass.
  std::optional<std::string> doubt;
  for (std::uint32_t clients = std::min(first, most);;) {
    Report report = run(clients);
    if (report.interrupted) {
      doubt = "the search was interrupted";
      if (trials.empty()) best = std::move(report);
      break;
    }
    const Trial& trial = trials.emplace_back(Trial{clients, report.status(), objections(report)});
    if (trial.status == exit_status::done || passed == 0) best = std::move(report);
    if (trial.status == exit_status::done) {
      passed = clients;
    } else {
      bound = trial;
    }
    if (bound ? bound->clients - passed <= std::max(passed / 20, 1U) : clients == most) break;
    clients = bound ? (passed + bound->clients) / 2 : std::min(2 * clients, most);
  }
  if (!doubt && !bound)
    doubt = fmt::format("no trial failed, and the tester can run at most {} clients", most);
  if (!doubt && bound && bound->status == exit_status::invalid_run && passed > 0)
    doubt = fmt::format("at {} clients, {}", bound->clients, bound->why);
  if (doubt) best.doubts.push_back(*doubt);
  best.trials = std::move(trials);
  return best;
}

}  // namespace riposte::sim
