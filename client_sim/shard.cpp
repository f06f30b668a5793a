#include "client_sim/shard.hpp"

#include <atomic>
#include <cerrno>
#include <future>
#include <mutex>

#include <fmt/format.h>

#include "client_sim/bot_worker.hpp"
#include "text/text.hpp"
#include "transport/descriptors.hpp"

namespace riposte::sim {
namespace {

constexpr std::chrono::milliseconds time_between_looks{20};
constexpr Seconds latest_start{1};

std::vector<std::uint32_t> clients_of_shard(const Plan& plan) {
  std::vector<std::uint32_t> clients;
  for (std::uint32_t client = plan.shard.index; client < plan.most_clients();
       client += plan.shard.count)
    clients.push_back(client);
  return clients;
}

std::string shape_of(const Plan& plan) {
  std::string shape = fmt::format("seed {}, rooms {} of {}, match {}, cheaters {}", plan.seed,
                                  plan.rooms, plan.room_size, plan.match.count(), plan.cheaters);
  for (const auto& [length, from, to] : plan.stages)
    shape += fmt::format(", {} to {} in {}", from, to, length.count());
  for (const Group& group : plan.groups)
    shape += fmt::format(", {} {}", group.share,
                         behaviour_names.at(static_cast<std::size_t>(group.behaviour)));
  return shape;
}

/// Why the run proves nothing of the server.
void note_doubts(Report& report) {
  const Tally all = report.timeline.total();
  if (report.interrupted && all.joins == 0 && all.failures.empty())
    report.doubts.emplace_back("it was interrupted before any client had joined");
  if (all.casts_started * 100 < all.casts && !report.interrupted) {
    report.doubts.push_back(fmt::format("only {} of its {} casts started, so it measured no play",
                                        all.casts_started, all.casts));
  }
  const double delay = all.send_delay.quantile(0.99).value_or(0);
  if (delay > static_cast<double>(report.thresholds.max_send_delay.count())) {
    report.doubts.push_back(fmt::format(
        "the tester itself was {:.0f} ms late or more with 1% of its messages; use more "
        "threads or machines, or fewer clients",
        delay));
  }
  for (const auto& [reason, failure] : all.failures) {
    for (const int error : {EADDRNOTAVAIL, EADDRINUSE, EMFILE, ENFILE}) {
      if (failure.first_detail.ends_with(system_message(error)))
        report.doubts.push_back("the tester could not open a socket (" + system_message(error) +
                                "); see --source and ulimit -n");
    }
  }
}

/// Takes the threads' tallies.
class TallyCollector {
 public:
  TallyCollector(const Plan& plan, std::size_t workers) : plan_(plan), workers_(workers) {}

  void add(std::uint64_t second, const Tally& tally) {
    const std::scoped_lock lock(mutex_);
    timeline.add(second, tally);
    errors += tally.errors();
    auto& [count, sum] = open_[second];
    sum += tally;
    ++count;
  }

  /// The next second, once every thread has handed it in.
  std::optional<Progress> take() {
    const std::scoped_lock lock(mutex_);
    if (open_.empty() || open_.begin()->second.first < workers_) return std::nullopt;
    auto first = open_.extract(open_.begin());
    const std::uint64_t passed = first.key() + 1;
    const std::uint32_t wanted = plan_.clients_at(std::chrono::seconds(passed) - Duration(1));
    return Progress{passed, plan_.duration(),
                    (wanted + plan_.shard.count - 1 - plan_.shard.index) / plan_.shard.count,
                    std::move(first.mapped().second), errors};
  }

  Timeline timeline;
  std::atomic<std::uint64_t> errors = 0;

 private:
  const Plan& plan_;
  std::size_t workers_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::pair<std::size_t, Tally>> open_;
};

/// Gives the moment of the start.
Instant await_start(Report& report, const Watcher& watcher) {
  while (seconds_since_1970() < report.start && !watcher.interrupted())
    std::this_thread::sleep_for(
        std::min<Seconds>(time_between_looks, Seconds(report.start - seconds_since_1970())));
  if (const Seconds late(seconds_since_1970() - report.start); late > latest_start)
    report.doubts.push_back(fmt::format("it started {:.1f} s after --start-at", late.count()));
  return std::chrono::steady_clock::now();
}

}  // namespace

std::optional<std::string> check_descriptors(const Plan& plan) {
  const std::vector<std::uint32_t> clients = clients_of_shard(plan);
  std::uint64_t needed = 16 + (std::uint64_t{4} * plan.threads);
  for (const std::uint32_t client : clients)
    needed +=
        plan.group_of(client).transport.value_or(plan.connect.transport) == client::Transport::udp
            ? 2U
            : 1U;
  const std::uint64_t limit = raise_descriptor_limit();
  if (limit >= needed) return std::nullopt;
  return fmt::format("{} clients need {} file descriptors, and the limit is {} (ulimit -n)",
                     clients.size(), needed, limit);
}

Report run_shard(const Plan& plan, const Watcher& watcher) {
  const std::vector<std::uint32_t> clients = clients_of_shard(plan);
  Report report{plan.name,      plan.shard.run_id, plan.shard.start.value_or(seconds_since_1970()),
                shape_of(plan), plan.shard.count,  {plan.shard.index + 1},
                false,          clients.size()};
  report.thresholds = plan.thresholds;
  std::vector<std::vector<std::uint32_t>> shares(plan.threads);
  for (std::size_t i = 0; i < clients.size(); ++i) shares[i % shares.size()].push_back(clients[i]);

  TallyCollector collector(plan, shares.size());
  // With no matches to come, a client that has failed stays out.
  const auto all_failed = [&] {
    return plan.match == Duration{} && !clients.empty() && collector.errors >= clients.size();
  };
  const WorkerContext context{plan, await_start(report, watcher),
                              [&] { return watcher.interrupted() || all_failed(); },
                              std::bind_front(&TallyCollector::add, &collector), watcher.show_hit};
  std::vector<std::future<bool>> workers;
  workers.reserve(shares.size());
  for (const auto& share : shares)
    workers.push_back(
        std::async(std::launch::async, run_worker, std::cref(context), std::cref(share)));

  bool started_all = true;
  for (std::future<bool>& worker : workers) {
    while (worker.wait_for(time_between_looks) != std::future_status::ready) {
      while (const auto progress = collector.take()) watcher.each_second(*progress);
      if (!context.must_stop()) report.elapsed = std::chrono::steady_clock::now() - context.start;
    }
    started_all &= worker.get();
  }
  report.interrupted = watcher.interrupted();
  report.elapsed =
      context.must_stop() ? std::min<Seconds>(report.elapsed, plan.duration()) : plan.duration();
  report.timeline = std::move(collector.timeline);
  if (!started_all && !context.must_stop())
    report.doubts.emplace_back("it was too short to start every client");
  note_doubts(report);
  return report;
}

}  // namespace riposte::sim
