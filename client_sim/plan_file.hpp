// Reads a plan from TOML, and the seats that a matchmaker has issued.
#pragma once

#include "client_sim/plan.hpp"

namespace riposte::sim {

/// The files that a plan names. They are read once the flags have had their say.
struct PlanFiles {
  std::vector<std::string> token_keys;
  std::string seats;
};

/// An error lists every mistake, one on each line.
tl::expected<void, std::string> read_plan(const std::string& file, Plan& plan, PlanFiles& files);

/// Each line is a token, an address, or an address and a token.
tl::expected<std::vector<Seat>, std::string> read_seats(const std::string& file);

}  // namespace riposte::sim
