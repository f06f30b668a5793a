#include "bench/pile.hpp"

#include <sys/socket.h>

#include <deque>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/callers.hpp"
#include "bench/local_server.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"

namespace riposte::bench {
namespace {

constexpr Load pile_load{1000};
constexpr int pile_seconds = 6;
constexpr std::uint32_t circle_skill = 3;

/// Shuffles on the spot. It keeps no table, so that one core can play all of them.
class Brawler {
 public:
  explicit Brawler(std::uint16_t port) : stream_(SOCK_STREAM, port) {
    v1::ClientMessage message;
    message.mutable_hello()->set_protocol_version(wire::protocol_version);
    send(message);
  }

  void act(bool casts_now) {
    read();
    if (tick == 0) return;
    v1::ClientMessage message;
    v1::Input& input = *message.mutable_input();
    input.set_sequence(++sequence_);
    input.set_acknowledged(tick);
    input.set_stride(true);
    input.set_walk(static_cast<std::int32_t>(((sequence_ % 4 * 9000) + entity_) % 36'000));
    if (casts_now) input.mutable_cast()->set_skill(circle_skill);
    casts += casts_now ? 1 : 0;
    send(message);
  }

  std::uint64_t tick = 0;
  std::size_t casts = 0;
  std::size_t dealt = 0;
  std::size_t taken = 0;
  double updates = 0;
  double bytes = 0;

 private:
  void send(const v1::ClientMessage& message) const {
    std::string frame;
    wire::append_frame(frame, message);
    stream_.send(frame);
  }

  void read() {
    static thread_local std::vector<char> memory(1 << 20);
    const std::string_view received = stream_.receive();
    bytes += static_cast<double>(received.size());
    deframer_.feed(received);
    while (const auto frame = deframer_.next()) {
      google::protobuf::Arena arena(memory.data(), memory.size());
      auto& message = *google::protobuf::Arena::CreateMessage<v1::ServerMessage>(&arena);
      if (!wire::parse(*frame, message) || message.has_farewell())
        throw std::runtime_error("a client was dropped: " + message.farewell().detail());
      if (message.has_welcome()) entity_ = message.welcome().entity();
      if (!message.has_update()) continue;
      ++updates;
      tick = message.update().tick();
      for (const v1::Update::Missed& missed : message.update().missed()) count(missed.events());
      count(message.update().events());
    }
  }

  void count(const google::protobuf::RepeatedPtrField<v1::Event>& events) {
    for (const v1::Event& event : events) {
      dealt += event.hit().cast().caster() == entity_ ? 1U : 0U;
      taken += event.hit().victim() == entity_ ? 1U : 0U;
    }
  }

  Socket stream_;
  wire::Deframer deframer_{wire::max_server_message};
  std::uint64_t entity_ = 0;
  std::uint64_t sequence_ = 0;
};

void insist_on_every_hit(const std::deque<Brawler>& brawlers) {
  std::size_t casts = 0;
  for (const Brawler& brawler : brawlers) casts += brawler.casts;
  for (const Brawler& one : brawlers) {
    if (one.dealt == one.casts * (brawlers.size() - 1) && one.taken == casts - one.casts) continue;
    throw std::runtime_error(
        fmt::format("a client that made {} of {} casts dealt {} hits and took {}", one.casts, casts,
                    one.dealt, one.taken));
  }
}

void play_pile(benchmark::UserCounters& figures) {
  const auto server = start_local_server(1.5, pile_load.tick_rate);
  std::deque<Brawler> brawlers;
  while (brawlers.size() < pile_load.clients) brawlers.emplace_back(server->game_address().port);
  const auto play = [&](int seconds, bool casting) {
    std::size_t turn = 0;
    return drive(pile_load, seconds * pile_load.tick_rate, [&](std::size_t client) {
      const auto beat = static_cast<int>((turn++ / pile_load.clients) + client);
      brawlers[client].act(casting && beat % pile_load.tick_rate == 0);
    });
  };
  while (std::ranges::count(brawlers, 0U, &Brawler::tick) > 0) play(1, false);
  play(2, true);
  const auto mean_of = [&](auto Brawler::* figure) {
    double sum = 0;
    for (const Brawler& brawler : brawlers) sum += static_cast<double>(brawler.*figure);
    return sum / static_cast<double>(brawlers.size());
  };
  const std::array before{mean_of(&Brawler::tick), mean_of(&Brawler::updates),
                          mean_of(&Brawler::bytes)};
  figures["cores"] = play(pile_seconds, true).count() / pile_seconds;
  figures["ticks_s"] = (mean_of(&Brawler::tick) - before[0]) / pile_seconds;
  figures["updates_s"] = (mean_of(&Brawler::updates) - before[1]) / pile_seconds;
  figures["kB_s"] = (mean_of(&Brawler::bytes) - before[2]) / pile_seconds / 1000;
  play(2, false);
  insist_on_every_hit(brawlers);
}

void measure_pile(benchmark::State& state) {
  for ([[maybe_unused]] auto once : state) {
    try {
      play_pile(state.counters);
    } catch (const std::runtime_error& error) {
      state.SkipWithError(error.what());
    }
  }
}

}  // namespace

void register_pile() {
  benchmark::RegisterBenchmark("network/pile", measure_pile)
      ->Iterations(1)
      ->Repetitions(3)
      ->Unit(benchmark::kSecond);
}

}  // namespace riposte::bench
