#include "bench/targets.hpp"

#include <array>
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
    if (std::isnan(value)) {
      fmt::print(stderr, "{:<58}{:>10}   at {:<6}{:<8.4g}not measured\n", what, "-", side, limit);
      return;
    }
    fmt::print(stderr, "{:<58}{:>10.2f}   at {:<6}{:<8.4g}{}\n", what, value, side, limit,
               holds ? "holds" : "MISSED");
    all_hold &= holds;
  }

  const Figures& figures_;
};

void score_collision(Scorecard& card) {
  const std::vector<std::tuple<std::string, double, double>> least{{"field/10000", 5.7, 4},
                                                                   {"siege/10000", 11, 7},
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

/// The ratios are for 1,000, 10,000 and 100,000 bodies.
void score_step(Scorecard& card, const std::string& layout, std::array<double, 3> ratios,
                double kibibytes) {
  for (int bodies = 100; const double ratio : ratios) {
    const std::string scene = fmt::format("{}/{}", layout, bodies *= 10);
    const std::string name = "step/" + scene;
    card.at_most(name + ": to our collision",
                 card.of(name) / card.of("collision/" + scene + "/riposte"), ratio);
    card.at_most(name + ": KiB an entity", card.of(name, "bytes_per_entity") / 1024, kibibytes);
    card.at_most(name + ": allocations a step", card.of(name, "allocations"), 0);
  }
}

}  // namespace

bool print_targets(const Figures& figures) {
  Scorecard card(figures);
  fmt::print(stderr, "\n");
  score_collision(card);
  score_step(card, "field", {3.5, 4, 7}, 3.5);
  score_step(card, "siege", {7, 8, 8}, 9);
  for (const std::string scene : {"field/10000", "siege/10000", "battle/10000"}) {
    card.at_most("journaled/" + scene + ": to a plain step",
                 card.of("journaled/" + scene) / card.of("step/" + scene), 1.4);
  }
  for (const std::string name : {"paths/any", "paths/near"})
    card.at_most(name + ": to Detour's time",
                 card.of(name + "/riposte") / card.of(name + "/detour"), 1.5);
  for (const std::string name : {"chase/loose", "chase/solid"}) {
    card.at_most(name + ": terrain to flat ground",
                 card.of(name + "/terrain") / card.of(name + "/flat"), 2);
    card.at_least(name + ": % of searches within five ticks",
                  card.of(name + "/terrain", "in_five_ticks"), 99);
  }
  card.at_most("handler: to a bare Lua call",
               (card.of("handler/riposte") - card.of("handler/none")) / card.of("handler/lua"), 5);
  card.at_most("network/tcp: CPU to the floor's", card.of("network/tcp", "ratio"), 1.6);
  card.at_most("network/udp: CPU to the floor's", card.of("network/udp", "ratio"), 2.4);
  card.at_most("network/100_rooms: CPU to the floor's", card.of("network/100_rooms", "ratio"), 1.6);
  for (const std::string name : {"network/tcp", "network/udp"})
    card.at_most(name + ": kB/s to a client", card.of(name, "kB_s"), 12);
  card.at_most("network/tcp: KiB a connection", card.of("network/tcp", "KiB_each"), 64);
  card.at_least("network/pile: ticks a second", card.of("network/pile", "ticks_s"), 29.5);
  card.at_least("network/pile: updates a second", card.of("network/pile", "updates_s"), 5);
  return card.all_hold;
}

}  // namespace riposte::bench
