// The process's counters, in Prometheus's text format. Any thread can add to them. Every label
// comes from one of our enums, so no client or game can add a series.
#pragma once

#include <chrono>
#include <string>

#include "riposte/events.hpp"
#include "riposte/referee.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte::metrics {

/// Of a tick, in order.
enum class Phase : std::uint8_t { input, step, record, send };
enum class Traffic : std::uint8_t { stream_in, stream_out, lane_in, lane_out };
/// Of a room's failure.
enum class FailureCause : std::uint8_t { memory, error, recovery };

void time_phase(Phase phase, std::chrono::nanoseconds taken);
void time_tick(std::chrono::nanoseconds taken, std::chrono::nanoseconds period);
void count_skipped_ticks(std::int64_t ticks);
void count_bytes(Traffic traffic, std::size_t bytes);
void count_events(const Events& events, Tick tick, int tick_rate);
/// Of a cast that never reached its world.
void count_refusal(Refusal reason);
void count_ruling(referee::Decision decision);
void count_drop(v1::Farewell::Reason reason);
void count_failure(FailureCause cause);
std::string_view name_of(FailureCause cause);

/// What is read at the moment of a scrape.
struct Levels {
  std::size_t rooms = 0;
  std::size_t hung_rooms = 0;
  std::size_t clients = 0;
  std::size_t players = 0;
  std::size_t entities = 0;
  double load = 0;
  bool draining = false;
  bool overloaded = false;
  std::chrono::nanoseconds journal_lag{};
};

std::string scrape(const Levels& levels);

}  // namespace riposte::metrics
