// The ways in which a simulated client can play.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace riposte::sim {

enum class Behaviour : std::uint8_t { duel, roam, pile, idle, reconnect, slow_reader, cheat };
inline constexpr std::array<std::string_view, 7> behaviour_names{
    "duel", "roam", "pile", "idle", "reconnect", "slow_reader", "cheat"};

}  // namespace riposte::sim
