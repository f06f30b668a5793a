// What the server allows a client, and clients in all.
#pragma once

#include <chrono>
#include <cstddef>

#include "riposte/units.hpp"

namespace riposte {

struct Limits {
  std::size_t max_clients = 20'000;
  std::size_t max_rooms = 1'000;
  std::size_t max_room_size = 5'000;
  std::size_t max_backlog = std::size_t{1} << 20U;
  std::uint64_t client_budget = 65'536;  ///< Bytes a second.
  Duration idle_timeout = std::chrono::seconds(10);
  Duration grace = std::chrono::seconds(30);  ///< For a player whose connection has gone.
  // What each player's inputs may add in a second, with a burst of ten seconds' worth.
  std::size_t player_results = 600;
  std::uint64_t player_journal = std::uint64_t{32} << 10U;
  std::size_t max_batch_targets = 500'000;  ///< In the rulings of one of a referee's batches.
};

inline constexpr std::size_t max_name_bytes = 64;
inline constexpr int max_messages_per_second = 300;
/// Enough for what a client sent while its link stalled.
inline constexpr int max_message_burst = 1'500;
/// Of other entities' casts and hits, in one update.
inline constexpr std::size_t max_bystander_bytes = 2'048;
/// Of one client, between two ticks.
inline constexpr std::size_t max_waiting_datagrams = 64;

inline constexpr std::size_t max_spectators = 16;
inline constexpr std::size_t spectator_bytes_per_second = std::size_t{2} << 20U;
inline constexpr std::size_t max_spectator_backlog = std::size_t{8} << 20U;

/// Of a player's messages for the backend.
inline constexpr double max_said_bytes_per_second = 16'384;
inline constexpr double max_said_burst = 65'536;
/// Of the events that are kept for a player until it acknowledges them.
inline constexpr std::size_t max_outbox_bytes = std::size_t{256} << 10U;
inline constexpr std::size_t max_properties = 64;
inline constexpr std::size_t max_property_bytes = 1024;
/// Of one room, that are not yet settled.
inline constexpr std::size_t max_open_hand_offs = 8192;

}  // namespace riposte
