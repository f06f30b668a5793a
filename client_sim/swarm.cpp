#include "client_sim/swarm.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <queue>

#include <fmt/format.h>

#include "client_sim/bot.hpp"
#include "client_sim/cheater.hpp"
#include "riposte/client/connection.hpp"

namespace riposte::sim {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_between_joins = 500us;
constexpr auto time_for_last_answers = 5s;
/// Waking for each input on its own would cost more than sending it.
constexpr auto shortest_sleep = 1ms;
constexpr double token_seconds = 600;

class Swarm {
 public:
  Swarm(const Plan& plan, const Watcher& watcher, Report& report)
      : plan_(&plan), watcher_(&watcher), surroundings_{report, Clock::now, watcher.show_hit} {}

  void run() {
    Report& report = surroundings_.report;
    report.clients = plan_->clients;
    Instant next_progress = start_ + 1s;
    while (report.elapsed < plan_->duration && !watcher_->interrupted() &&
           report.errors() < plan_->clients) {
      connect_those_due();
      act_those_due();
      carry_bytes();
      report.elapsed = Clock::now() - start_;
      if (Clock::now() >= next_progress) {
        watcher_->each_second(report);
        next_progress += 1s;
      }
    }
    finish();
  }

 private:
  /// When, and which client.
  using Turn = std::pair<Instant, std::size_t>;

  void carry_bytes() {
    loop_.run_for(shortest_sleep);
    for (BadLink& link : links_) link.deliver();
  }

  [[nodiscard]] client::Join join_of(std::size_t index, std::string name) const {
    client::Join join{std::move(name), plan_->room};
    if (plan_->rooms > 1)
      join.room = fmt::format("{}-{}", plan_->room.empty() ? "room" : plan_->room,
                              (index % plan_->rooms) + 1);
    if (!plan_->resume) join.resume_for = {};
    if (!plan_->tokens.empty()) join.token = plan_->tokens[index];
    if (plan_->token_key) {
      const double now = seconds_since_1970();
      join.token = mint_token({.player = join.name,
                               .room = join.room.empty() ? "main" : join.room,
                               .expires = now + token_seconds,
                               .issued = now},
                              *plan_->token_key);
    }
    return join;
  }

  /// The cheaters come last.
  client::Endpoint& add_player(std::size_t index, std::uint64_t seed) {
    if (index + plan_->cheaters < plan_->clients)
      return bots_
          .emplace_back(join_of(index, fmt::format("bot-{}", index + 1)), seed, surroundings_)
          .session();
    return cheaters_.emplace_back(join_of(index, fmt::format("cheater-{}", cheaters_.size() + 1)),
                                  cheaters_.size(), surroundings_.report);
  }

  /// Returns the client's session.
  const client::Session& act(std::size_t index, Instant due) {
    if (index < bots_.size()) {
      bots_[index].act(due);
      return bots_[index].session();
    }
    cheaters_[index - bots_.size()].act();
    return cheaters_[index - bots_.size()].session();
  }

  void connect_those_due() {
    while (links_.size() < plan_->clients &&
           start_ + (time_between_joins * links_.size()) <= Clock::now()) {
      const std::size_t index = links_.size();
      const std::uint64_t seed = (plan_->seed << 32U) + index;
      connections_.emplace_back(
          loop_, plan_->address,
          links_.emplace_back(add_player(index, seed), plan_->faults, ~seed, Clock::now),
          plan_->connect);
      // Spread evenly over a tick, or a few bots would all wait equally long for the next one.
      const double phase = std::fmod(static_cast<double>(index) * std::numbers::phi, 1);
      turns_.emplace(Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(phase)),
                     index);
    }
  }

  void act_those_due() {
    // At most one round, so that a tester that has fallen behind still reads.
    const Instant now = Clock::now();
    for (std::size_t left = turns_.size(); left > 0 && turns_.top().first <= now; --left) {
      const auto [due, index] = turns_.top();
      turns_.pop();
      const client::Session& session = act(index, due);
      turns_.emplace(
          due + (Clock::duration(1s) / (session.joined() ? session.game().tick_rate : 30)), index);
    }
  }

  void finish() {
    const auto settled = [](Bot& bot) {
      return bot.session().ending() || (bot.session().joined() && !bot.awaits_answers());
    };
    const Instant deadline = Clock::now() + time_for_last_answers;
    while (!std::ranges::all_of(bots_, settled) && Clock::now() < deadline) carry_bytes();
    for (Bot& bot : bots_) bot.finish();
    const bool cut_short = watcher_->interrupted() || surroundings_.report.errors() > 0;
    surroundings_.report.too_short = links_.size() < plan_->clients && !cut_short;
  }

  const Plan* plan_;
  const Watcher* watcher_;
  Bot::Surroundings surroundings_;
  Instant start_ = Clock::now();
  client::Loop loop_;
  std::deque<Bot> bots_;
  std::deque<Cheater> cheaters_;
  std::deque<BadLink> links_;
  std::deque<client::Connection> connections_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
};

}  // namespace

void run_swarm(const Plan& plan, const Watcher& watcher, Report& report) {
  Swarm(plan, watcher, report).run();
}

}  // namespace riposte::sim
