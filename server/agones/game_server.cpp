#include "agones/game_server.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

namespace riposte::agones {

std::optional<GameServer> read_game_server(std::string_view line) {
  using nlohmann::json;
  // Whatever is empty may be left out, or null.
  const auto member = [](const json& object, const char* key) -> const json& {
    static const json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
  };
  const json whole = json::parse(line, nullptr, false);
  const json& status = member(member(whole, "result"), "status");
  if (!member(status, "state").is_string()) return std::nullopt;

  GameServer server{member(status, "state").get<std::string>()};
  for (const json& room : member(member(member(status, "lists"), "rooms"), "values")) {
    if (room.is_string()) server.rooms.insert(room.get<std::string>());
  }
  for (const char* name : {"rooms", "players", "accepting", "slots"}) {
    const json& capacity = member(member(member(status, "counters"), name), "capacity");
    if (!capacity.is_string()) continue;
    const auto digits = capacity.get<std::string>();
    std::from_chars(digits.data(), std::to_address(digits.end()), server.capacities[name]);
  }
  server.retired = member(member(member(member(whole, "result"), "object_meta"), "labels"),
                          "version") == "retired";
  return server;
}

}  // namespace riposte::agones
