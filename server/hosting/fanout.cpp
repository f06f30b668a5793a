#include "hosting/fanout.hpp"

#include <atomic>
#include <boost/asio/post.hpp>
#include <latch>

#include "net/lane_port.hpp"
#include "ops/memory_budget.hpp"

namespace riposte {
namespace {

constexpr std::size_t items_in_part = 64;
/// Waking a thread for less would cost more than it saves.
constexpr std::size_t least_parts_for_thread = 2;

/// It can outlive the call, in a helper that comes too late to find any part.
struct Job {
  Job(std::size_t size, const Work& work_on)
      : count(size), work(&work_on), unfinished(static_cast<std::ptrdiff_t>(parts())) {}

  [[nodiscard]] std::size_t parts() const { return (count + items_in_part - 1) / items_in_part; }

  /// Says whether one was left.
  bool do_part() {
    const std::size_t part = next++;
    if (part >= parts()) return false;
    const std::size_t first = part * items_in_part;
    try {
      const MemoryBudget::Scope scope(budget);
      if (!failed) (*work)(first, std::min(first + items_in_part, count));
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    LanePort::flush();
    unfinished.count_down();
    return true;
  }

  std::size_t count;
  const Work* work;
  std::atomic<std::size_t> next = 0;
  std::latch unfinished;
  MemoryBudget* budget = MemoryBudget::current();
  std::atomic<bool> failed = false;
  std::exception_ptr failure;  ///< The first, for the caller to throw.
};

/// One part at a time, so that other rooms' ticks get their turn between.
void help(asio::io_context& pool, const std::shared_ptr<Job>& job) {
  asio::post(pool, [&pool, job] {
    if (job->do_part()) help(pool, job);
  });
}

}  // namespace

Fanout fanout_over(asio::io_context& pool, unsigned threads) {
  return [&pool, threads](std::size_t count, const Work& work) {
    const std::size_t hands =
        std::min<std::size_t>(threads, count / (items_in_part * least_parts_for_thread));
    if (hands < 2) {
      work(0, count);
      return;
    }
    const auto job = std::make_shared<Job>(count, work);
    for (std::size_t i = 1; i < hands; ++i) help(pool, job);
    while (job->do_part()) {
    }
    job->unfinished.wait();
    if (job->failed) std::rethrow_exception(std::exchange(job->failure, nullptr));
  };
}

}  // namespace riposte
