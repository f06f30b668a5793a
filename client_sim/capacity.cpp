#include "client_sim/capacity.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "client_sim/report_text.hpp"
#include "config/exit_status.hpp"

namespace riposte::sim {
namespace {

/// What a cast may take beyond its link's own delay, unless the plan has a threshold of time.
constexpr double usual_cast_p99_ms = 100;

void require_a_time(Plan& plan) {
  for (const auto& [name, limit] : plan.thresholds.limits) {
    if (name.ends_with("_p99") || name.ends_with("_p50")) return;
  }
  Duration slowest{};
  for (const Group& group : plan.groups) {
    const LinkFaults link = group.link.value_or(plan.link);
    slowest = std::max(slowest, link.round_trip + link.jitter);
  }
  plan.thresholds.limits["cast_p99"] = usual_cast_p99_ms + static_cast<double>(slowest.count());
}

std::uint32_t most_seated(const Plan& plan) {
  if (plan.seats.empty()) return max_clients;
  const std::uint64_t rounds =
      (plan.seats_needed() / plan.most_clients()) + (plan.match > Duration{} ? 1 : 0);
  return static_cast<std::uint32_t>(plan.seats.size() / rounds);
}

}  // namespace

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

Report find_capacity(Plan plan, const std::function<Report(const Plan&)>& run) {
  require_a_time(plan);
  const Duration hold = std::ranges::max(plan.stages, {}, &Stage::length).length;
  return find_capacity(plan.most_clients(), most_seated(plan), [&](std::uint32_t clients) {
    const auto ramp = std::chrono::ceil<std::chrono::seconds>(Duration(clients));
    plan.stages = ramp_and_hold(clients, ramp, hold);
    plan.thresholds.warm_up = ramp;  // Only the time after all have come is judged.
    return run(plan);
  });
}

}  // namespace riposte::sim
