#include "bench/targets.hpp"

#include <cmath>
#include <cstdio>
#include <vector>

#include <fmt/format.h>

namespace riposte::bench {
namespace {

class Scorecard {
 public:
  explicit Scorecard(const Figures& figures) : figures_(figures) {}

  /// Not a number if it was not measured.
  [[nodiscard]] double of(const std::string& name, const std::string& figure = "time") const {
    const auto found = figures_.find(name);
    return found == figures_.end() || !found->second.contains(figure) ? NAN
                                                                      : found->second.at(figure);
  }

  void at_least(const std::string& what, double value, double limit) {
    print(what, value, "least", limit, value >= limit);
  }
  void at_most(const std::string& what, double value, double limit) {
    print(what, value, "most", limit, value <= limit);
  }

  bool all_hold = true;

 private:
  void print(const std::string& what, double value, const char* side, double limit, bool holds) {
    if (std::isnan(value)) return;
    fmt::print(stderr, "{:<58}{:>10.2f}   at {:<6}{:<8.4g}{}\n", what, value, side, limit,
               holds ? "holds" : "MISSED");
    all_hold &= holds;
  }

  const Figures& figures_;
};

void score_collision(Scorecard& card) {
  const std::vector<std::tuple<std::string, double, double>> least{{"field/10000", 2.5, 4},
                                                                   {"siege/10000", 4.5, 7},
                                                                   {"field/100000", 4, 8},
                                                                   {"siege/100000", 6, 10}};
  for (const auto& [scene, jolt, chipmunk] : least) {
    const std::string name = "collision/" + scene;
    card.at_least(name + ": Jolt to ours", card.of(name + "/jolt") / card.of(name + "/riposte"),
                  jolt);
    card.at_least(name + ": Chipmunk to ours",
                  card.of(name + "/chipmunk") / card.of(name + "/riposte"), chipmunk);
  }
}

void score_step(Scorecard& card, const std::string& layout) {
  for (const int bodies : {1'000, 10'000, 100'000}) {
    const std::string name = fmt::format("step/{}/{}", layout, bodies);
    const std::string collision = fmt::format("collision/{}/{}/", layout, bodies);
    const double own = card.of(collision + "riposte");
    // Or else no slower than Jolt's collision alone.
    card.at_most(name + ": to our collision", card.of(name) / own,
                 std::fmax(4, card.of(collision + "jolt") / own));
    card.at_most(name + ": bytes an entity", card.of(name, "bytes_per_entity"), 2048);
    card.at_most(name + ": allocations a step", card.of(name, "allocations"), 0);
  }
  const std::string name = "step/" + layout;
  card.at_most(name + ": cost of a body at 100,000 to that at 1,000",
               card.of(name + "/100000") / card.of(name + "/1000") / 100, 1.5);
}

}  // namespace

bool print_targets(const Figures& figures) {
  Scorecard card(figures);
  fmt::print(stderr, "\n");
  score_collision(card);
  score_step(card, "field");
  score_step(card, "siege");
  card.at_most("network/tcp: CPU to the floor's", card.of("network/tcp", "ratio"), 1.5);
  card.at_most("network/udp: CPU to the floor's", card.of("network/udp", "ratio"), 1.9);
  for (const std::string name : {"network/tcp", "network/udp"})
    card.at_most(name + ": kB/s to a client", card.of(name, "kB_s"), 12);
  card.at_most("network/tcp: KiB a connection", card.of("network/tcp", "KiB_each"), 64);
  card.at_least("network/pile: ticks a second", card.of("network/pile", "ticks_s"), 29.5);
  return card.all_hold;
}

}  // namespace riposte::bench
