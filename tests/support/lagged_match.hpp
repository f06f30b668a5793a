// Real bots, each behind a poor link, playing a real room on a made-up clock.
#pragma once

#include <deque>

#include "client_sim/bot.hpp"
#include "client_sim/cheater.hpp"
#include "support/test_room.hpp"

namespace riposte::test {

class LaggedMatch {
 public:
  LaggedMatch(std::shared_ptr<const Game> game, std::uint64_t bots, sim::LinkFaults faults,
              std::size_t cheaters = 0, Recording recording = {}, bool lanes = false)
      : harness_(std::move(game), {}, std::move(recording)),
        faults_(faults),
        surroundings_{report, [this] { return harness_.now(); }} {
    harness_.lanes = lanes;
    for (std::uint64_t i = 0; i < bots; ++i) add_bot({});
    for (std::size_t i = 0; i < cheaters; ++i) add_cheater({});
  }

  const client::Session& add_bot(client::Join join) {
    const std::uint64_t seed = bots_.size();
    sim::Bot& bot = bots_.emplace_back(std::move(join), seed, surroundings_);
    harness_.connect(links_.emplace_back(bot.session(), faults_, seed, surroundings_.now));
    return bot.session();
  }

  void add_cheater(client::Join join) {
    const std::size_t first = cheaters_.size();
    sim::Cheater& cheater =
        cheaters_.emplace_back(std::move(join), first, report, *surroundings_.maps);
    harness_.connect(links_.emplace_back(cheater, faults_, ~first, surroundings_.now));
  }

  /// Each bot acts in its own part of the tick.
  void play(Duration time) {
    for (auto ticks = harness_.room().world().game().ticks(time).count; ticks > 0; --ticks) {
      harness_.step_in_parts(parts, [&](std::size_t part) { act(part); });
    }
  }

  /// The bots play on, and what they send piles up unread.
  void stall_server(Duration time) {
    harness_.hold_input(true);
    const auto part_time =
        std::chrono::nanoseconds(1s) / harness_.room().world().game().tick_rate / parts;
    for (std::size_t part = 0; part_time * part < time || part % parts != 0; ++part) {
      act(part % parts);
      harness_.stall(part_time);
    }
    harness_.hold_input(false);
  }

  [[nodiscard]] Room& room() { return harness_.room(); }
  void close() { harness_.close(); }

  sim::Tally report;

 private:
  static constexpr std::size_t parts = 8;

  void act(std::size_t part) {
    for (sim::NetworkSimulator& link : links_) link.deliver();
    for (std::size_t i = part; i < bots_.size(); i += parts) bots_[i].act(harness_.now());
    for (std::size_t i = part; i < cheaters_.size(); i += parts) cheaters_[i].act();
  }

  TestRoom harness_;
  sim::LinkFaults faults_;
  sim::Bot::Surroundings surroundings_;
  std::deque<sim::Bot> bots_;
  std::deque<sim::Cheater> cheaters_;
  std::deque<sim::NetworkSimulator> links_;
};

}  // namespace riposte::test
