#include "client_sim/bot_worker.hpp"

#include <algorithm>
#include <bit>
#include <queue>
#include <set>
#include <thread>
#include <utility>

#include "client_sim/bot.hpp"
#include "client_sim/cheater.hpp"

namespace riposte::sim {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_between_joins = 500us;
constexpr auto time_for_last_answers = 5s;
/// Waking for each message on its own would cost more than handling it.
constexpr auto shortest_sleep = 1ms;
constexpr auto longest_read = 2ms;
constexpr std::size_t slow_reader_bytes_per_second = 1024;
/// One client in each of this many rooms asks for the server's tick time, on every tick.
constexpr std::uint32_t rooms_timed = 8;

/// One client, in one match.
class BotSession {
 public:
  BotSession(const Plan& plan, std::uint32_t client, std::uint32_t round, Bot::Role role,
             const Bot::Surroundings& surroundings, client::Loop& loop)
      : match(round), behaviour(role.behaviour) {
    const std::uint64_t seed = std::rotl(plan.seed, 40) + (std::uint64_t{round} << 20U) + client;
    const client::Join join = plan.join_of(client, round);
    client::Endpoint* player = nullptr;
    if (behaviour == Behaviour::cheat) {
      player = (cheater_ = std::make_unique<Cheater>(join, plan.most_clients() - 1 - client,
                                                     surroundings.tally, *surroundings.maps))
                   .get();
    } else {
      player = &(bot = std::make_unique<Bot>(join, seed, surroundings, role))->session();
    }
    link = std::make_unique<NetworkSimulator>(
        *player, plan.group_of(client).link.value_or(plan.link), ~seed, Clock::now);
    connection = std::make_unique<client::Connection>(loop, plan.address_of(client, round), *link,
                                                      plan.connect_options_of(client));
    if (behaviour == Behaviour::slow_reader) connection->throttle(slow_reader_bytes_per_second);
  }

  [[nodiscard]] const client::Session& session() const {
    return bot ? bot->session() : cheater_->session();
  }

  void act(Instant due) const {
    if (bot) {
      bot->act(due);
    } else {
      cheater_->act();
    }
  }

  [[nodiscard]] bool played_out() const {
    return (bot ? bot->match_is_over() : cheater_->match_is_over()) && session().ending();
  }

  [[nodiscard]] bool settled() const {
    return session().ending() || behaviour == Behaviour::slow_reader ||
           (session().joined() && !(bot && bot->awaits_answers()));
  }

  std::uint32_t match;
  Behaviour behaviour;
  std::optional<Instant> leaves_by;
  std::int64_t storms = -1;  ///< How many had come when it last looked.

 private:
  std::unique_ptr<Cheater> cheater_;

 public:
  // Each uses those before it.
  std::unique_ptr<Bot> bot;
  std::unique_ptr<NetworkSimulator> link;
  std::unique_ptr<client::Connection> connection;
};

class BotWorker {
 public:
  BotWorker(const WorkerContext& context, const std::vector<std::uint32_t>& clients)
      : context_(context),
        plan_(context.plan),
        surroundings_{tally_, Clock::now, context.show_hit, context.maps} {
    for (const std::uint32_t client : clients) slots_.push_back({client});
  }

  bool run() {
    const Instant end = context_.start + plan_.duration();
    for (Instant now = Clock::now(); now < end && !context_.must_stop(); now = Clock::now()) {
      for (; context_.start + (1s * (second_ + 1)) <= now; ++second_)
        context_.hand_in(static_cast<std::uint64_t>(second_), std::exchange(tally_, {}));
      wanted_ = plan_.clients_at(now - context_.start);
      connect_those_due(now);
      act_those_due(now);
      carry_bytes();
    }
    const bool started_all = started_ == slots_.size() || slots_[started_].number + 1 >= wanted_ ||
                             next_connect_ + time_between_joins * plan_.threads < Clock::now();
    finish();
    return started_all;
  }

 private:
  struct ClientSlot {
    std::uint32_t number = 0;
    bool has_turns = false;
    bool has_joined = false;
    bool counted = false;  ///< Its present session has been counted as a join.
    std::unique_ptr<BotSession> bot_session;
  };
  /// When, and which slot.
  using Wakeup = std::pair<Instant, std::size_t>;

  void carry_bytes() {
    // A whole tick's updates come at once, and must not hold up the inputs that fall due meanwhile.
    if (has_read_all_) std::this_thread::sleep_for(shortest_sleep);
    has_read_all_ = loop_.poll_for(longest_read);
    if (has_read_all_) read_all_at_ = Clock::now();
    for (NetworkSimulator* link : delayed_) link->deliver();
  }

  void connect_those_due(Instant now) {
    while (started_ > 0 && slots_[started_ - 1].number >= wanted_) --started_;
    for (; started_ < slots_.size() && slots_[started_].number < wanted_; ++started_) {
      if (!std::exchange(connecting_, true)) next_connect_ = std::max(next_connect_, now);
      if (next_connect_ > now) return;
      ClientSlot& slot = slots_[started_];
      if (!slot.bot_session) connect(slot, next_connect_);
      // Spread evenly over a tick, or a few bots would all wait equally long for the next one.
      const auto phase =
          std::chrono::duration_cast<Clock::duration>(Seconds(spread(slot.number) / 10));
      if (!std::exchange(slot.has_turns, true)) turns_.emplace(next_connect_ + phase, started_);
      next_connect_ += time_between_joins * plan_.threads;
    }
    connecting_ = false;
  }

  void connect(ClientSlot& slot, Instant due) {
    const Behaviour behaviour = plan_.group_of(slot.number).behaviour;
    const std::uint32_t room = plan_.room_of(slot.number);
    const bool steady = behaviour != Behaviour::cheat && behaviour != Behaviour::slow_reader;
    const bool times = steady && room < rooms_timed &&
                       tick_samplers_.try_emplace(room, slot.number).first->second == slot.number;
    slot.bot_session = std::make_unique<BotSession>(
        plan_, slot.number, plan_.match_of(slot.number, due - context_.start),
        Bot::Role{behaviour, times, due}, surroundings_, loop_);
    slot.counted = false;
    if (!slot.bot_session->link->flawless()) delayed_.insert(slot.bot_session->link.get());
    tally_.send_delay.add(Clock::now() - due);
  }

  void disconnect(ClientSlot& slot) {
    count_join(slot);
    if (slot.bot_session->bot) slot.bot_session->bot->finish();
    delayed_.erase(slot.bot_session->link.get());
    slot.bot_session.reset();
  }

  void count_join(ClientSlot& slot) {
    if (slot.counted || slot.bot_session->session().id() == EntityId::none) return;
    slot.counted = true;
    ++tally_.joins;
    tally_.connected += std::exchange(slot.has_joined, true) ? 0U : 1U;
  }

  void act_those_due(Instant now) {
    // At most one round, so that a tester that has fallen behind still reads.
    for (std::size_t left = turns_.size(); left > 0 && !turns_.empty() && turns_.top().first <= now;
         --left) {
      const auto [due, index] = turns_.top();
      turns_.pop();
      ClientSlot& slot = slots_[index];
      take_turn(slot, due);
      slot.has_turns = slot.bot_session != nullptr;
      if (!slot.bot_session) continue;
      const client::Session& session = slot.bot_session->session();
      turns_.emplace(
          due + (Clock::duration(1s) / (session.joined() ? session.game().tick_rate : 30)), index);
    }
  }

  void take_turn(ClientSlot& slot, Instant due) {
    BotSession& bot_session = *slot.bot_session;
    const auto time = due - context_.start;
    const bool wanted = slot.number < wanted_;
    count_join(slot);
    // Once a match has been won and its room has closed, the same name opens a new one.
    const bool played_out = bot_session.played_out();
    if (!bot_session.leaves_by &&
        (!wanted || played_out || plan_.match_of(slot.number, time) != bot_session.match))
      bot_session.leaves_by = due + time_for_last_answers;
    if (bot_session.leaves_by) {
      if (!bot_session.settled() && due < *bot_session.leaves_by) return;
      disconnect(slot);
      if (wanted) connect(slot, due);
      return;
    }
    const std::int64_t storms = time / plan_.storm_interval;
    if (const std::int64_t before = std::exchange(bot_session.storms, storms);
        bot_session.behaviour == Behaviour::reconnect && before >= 0 && before != storms &&
        bot_session.session().joined())
      bot_session.connection->cut();
    bot_session.act(due);
    // A tester that is behind with its reading is as late as one that is behind with its sending.
    const Instant now = Clock::now();
    tally_.send_delay.add(now - (has_read_all_ ? due : std::min(due, read_all_at_)));
  }

  void finish() {
    const auto settled = [](const ClientSlot& slot) {
      return !slot.bot_session || slot.bot_session->settled();
    };
    const Instant deadline = Clock::now() + time_for_last_answers;
    while (!std::ranges::all_of(slots_, settled) && Clock::now() < deadline) carry_bytes();
    for (ClientSlot& slot : slots_) {
      if (slot.bot_session) disconnect(slot);
    }
    context_.hand_in(static_cast<std::uint64_t>(second_), tally_);
  }

  const WorkerContext& context_;
  const Plan& plan_;
  Tally tally_;
  std::int64_t second_ = 0;
  Bot::Surroundings surroundings_;
  client::Loop loop_;
  std::vector<ClientSlot> slots_;
  std::set<NetworkSimulator*> delayed_;
  std::map<std::uint32_t, std::uint32_t> tick_samplers_;  ///< By room, the client that times it.
  std::priority_queue<Wakeup, std::vector<Wakeup>, std::greater<>> turns_;
  std::uint32_t wanted_ = 0;
  std::size_t started_ = 0;  ///< The slots before this one are wanted, and have been started.
  bool connecting_ = false;
  bool has_read_all_ = true;
  Instant next_connect_;
  Instant read_all_at_ = Clock::now();
};

}  // namespace

bool run_worker(const WorkerContext& context, const std::vector<std::uint32_t>& clients) {
  return BotWorker(context, clients).run();
}

}  // namespace riposte::sim
