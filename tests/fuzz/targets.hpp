// One target for each thing that the server parses. A target aborts on a broken promise.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/game.hpp"

namespace riposte::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
  Inputs (*seeds)();  ///< Good inputs, for the fuzzer to start from.
};

Target frames();
Target messages();
Target datagrams();
Target tokens();
Target control();
Target game_files();
Target judge_lines();
Target journals();
Target case_files();
Target map_files();
Target scripts();
Target parcels();
Target patches();

inline std::array<Target, 13> all_targets() {
  return {frames(),   messages(),  datagrams(), tokens(),  control(), game_files(), judge_lines(),
          journals(), map_files(), scripts(),   parcels(), patches(), case_files()};
}

/// An input with several parts has a mark between them, which survives mutation better than a
/// length does.
std::vector<std::string_view> parts_of(std::string_view input);
std::string joined(const Inputs& parts);

/// One of the example games, by the size of that part.
std::shared_ptr<const Game> game_for(std::string_view part);
inline constexpr std::size_t game_count = 4;

}  // namespace riposte::fuzz
