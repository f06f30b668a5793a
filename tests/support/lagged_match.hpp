// Real bots, each behind a poor link, playing a real room on a made-up clock.
#pragma once

#include <deque>

#include "client_sim/bot.hpp"
#include "support/table.hpp"

namespace riposte::test {

class LaggedMatch {
 public:
  LaggedMatch(std::shared_ptr<const Game> game, std::uint64_t bots, sim::LinkFaults faults)
      : table_(std::move(game)), surroundings_{report, [this] { return table_.now(); }} {
    for (std::uint64_t seed = 0; seed < bots; ++seed) {
      sim::Bot& bot = bots_.emplace_back(client::Join{}, seed, surroundings_);
      table_.connect(links_.emplace_back(bot.session(), faults, seed, surroundings_.now));
    }
  }

  /// Each bot acts in its own part of the tick.
  void play(Duration time) {
    for (auto ticks = table_.room().world().game().ticks(time).count; ticks > 0; --ticks) {
      table_.step_in_parts(parts, [&](std::size_t part) {
        for (sim::BadLink& link : links_) link.deliver();
        for (std::size_t i = part; i < bots_.size(); i += parts) bots_[i].act(table_.now());
      });
    }
  }

  sim::Report report;

 private:
  static constexpr std::size_t parts = 8;

  Table table_;
  sim::Bot::Surroundings surroundings_;
  std::deque<sim::Bot> bots_;
  std::deque<sim::BadLink> links_;
};

}  // namespace riposte::test
