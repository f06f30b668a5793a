#include "client_sim/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <thread>

#include <fmt/format.h>

namespace riposte::sim {
namespace {

constexpr double token_seconds = 600;

const Seat& seat_of(const Plan& plan, std::uint32_t client, std::uint32_t round) {
  static const Seat none;
  const std::uint64_t line = (std::uint64_t{round} * plan.most_clients()) + client;
  return line < plan.seats.size() ? plan.seats[line] : none;
}

bool has_many_rooms(const Plan& plan) { return plan.rooms > 1 || plan.room_size > 0; }

}  // namespace

unsigned usual_threads(std::uint32_t clients) {
  return std::clamp(clients / 500, 1U, std::max(std::thread::hardware_concurrency() / 2, 1U));
}

double spread(std::uint64_t number) {
  return std::fmod(static_cast<double>(number) * std::numbers::phi, 1);
}

std::vector<Stage> ramp_and_hold(std::uint32_t clients, Duration ramp, Duration hold) {
  return {{ramp, 0, clients}, {hold, clients, clients}};
}

Duration Plan::duration() const {
  Duration whole{};
  for (const Stage& stage : stages) whole += stage.length;
  return whole;
}

std::uint32_t Plan::most_clients() const {
  std::uint32_t most = 0;
  for (const Stage& stage : stages) most = std::max(most, stage.to);
  return most;
}

std::uint32_t Plan::clients_at(std::chrono::nanoseconds time) const {
  for (const auto& [length, from, to] : stages) {
    if (time < length) {
      const double change = (static_cast<double>(to) - from) * (Seconds(time) / length);
      return static_cast<std::uint32_t>(std::ceil(from + change));
    }
    time -= length;
  }
  return stages.empty() ? 0 : stages.back().to;
}

std::uint64_t Plan::seats_needed() const {
  const std::int64_t rounds =
      match == Duration{} ? 1
                          : ((duration() - Duration(1)) / match) + (has_many_rooms(*this) ? 2 : 1);
  return most_clients() * static_cast<std::uint64_t>(rounds);
}

Group Plan::group_of(std::uint32_t client) const {
  double place = 0;
  for (const Group& group : groups) place += group.share * spread(client);
  Group chosen = groups.back();
  for (const Group& group : groups) {
    place -= group.share;
    if (place >= 0) continue;
    chosen = group;
    break;
  }
  if (client + cheaters >= most_clients()) chosen.behaviour = Behaviour::cheat;
  chosen.link = chosen.link.value_or(link);
  return chosen;
}

std::uint32_t Plan::room_of(std::uint32_t client) const {
  return room_size > 0 ? client / room_size : client % rooms;
}

std::uint32_t Plan::match_of(std::uint32_t client, std::chrono::nanoseconds time) const {
  if (match == Duration{}) return 0;
  // Rooms end their matches at different times, as real ones do.
  return static_cast<std::uint32_t>((Seconds(time) / match) + spread(room_of(client)));
}

std::string Plan::address_of(std::uint32_t client, std::uint32_t round) const {
  const std::string& issued = seat_of(*this, client, round).address;
  if (!issued.empty()) return issued;
  return addresses[(has_many_rooms(*this) ? room_of(client) : client) % addresses.size()];
}

client::ConnectOptions Plan::connect_options_of(std::uint32_t client) const {
  client::ConnectOptions options = connect;
  options.transport = group_of(client).transport.value_or(connect.transport);
  if (!sources.empty())
    options.source = sources[static_cast<std::size_t>(spread(client) * 1e6) % sources.size()];
  return options;
}

client::Join Plan::join_of(std::uint32_t client, std::uint32_t round) const {
  const Group group = group_of(client);
  client::Join join{fmt::format("bot-{}", client + 1), room, "", group.archetype,
                    seat_of(*this, client, round).token};
  if (group.behaviour == Behaviour::cheat) {
    // Those of `cheaters` come first, from 1, and then those of the groups.
    const std::uint32_t from_last = most_clients() - client;
    join.name =
        fmt::format("cheater-{}", from_last <= cheaters ? from_last : cheaters + client + 1);
  }
  if (!resume && group.behaviour != Behaviour::reconnect) join.resume_for = {};
  if (!join.token.empty()) {
    join.room.clear();  // The token names it.
    return join;
  }
  if (has_many_rooms(*this) || match > Duration{})
    join.room = fmt::format("{}-{}", room.empty() ? "room" : room, room_of(client) + 1);
  if (round > 0) join.room += fmt::format(".{}", round + 1);
  if (token_key) {
    const double now = seconds_since_1970();
    join.token = mint_token({.player = join.name,
                             .room = join.room.empty() ? "main" : join.room,
                             .archetype = join.archetype,
                             .expires = now + token_seconds,
                             .issued = now},
                            *token_key);
  }
  return join;
}

}  // namespace riposte::sim
