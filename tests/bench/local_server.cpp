#include "bench/local_server.hpp"

namespace riposte::bench {
namespace {

constexpr std::string_view network_game = R"(
[game]
tick_rate = RATE
view_range = 20.5
view_hysteresis = 1

[[spawn]]
radius = RADIUS

[archetype.runner]
health = 1000000
speed = 6
body = { shape = "cylinder", radius = 0.55, height = 1.8 }
skills = ["sector", "rect", "triangle", "circle"]

[skill]
sector = { area = { shape = "sector", radius = 8, angle = 90 }, damage = 10 }
rect = { area = { shape = "rect", length = 12, width = 3 }, damage = 10 }
triangle = { area = { shape = "triangle", side = 8, angle = 60 }, damage = 10 }
circle = { area = { shape = "circle", radius = 5 }, damage = 10 }
)";

}  // namespace

std::unique_ptr<Server> start_local_server(double radius, int tick_rate,
                                           const std::filesystem::path& journal) {
  std::string text(network_game);
  text.replace(text.find("RADIUS"), 6, std::to_string(radius));
  text.replace(text.find("RATE"), 4, std::to_string(tick_rate));
  ServedGame served;
  served.game = parse_game(text, "network.toml", {.files = &served.files}).value();
  ServerOptions options{.game = {"127.0.0.1", 0},
                        .web_port = 0,
                        .admin = {"127.0.0.1", 0},
                        .threads = 1,
                        .max_load = 0,
                        .seed = 1};
  if (!journal.empty()) options.journal.folder = journal;
  auto server = Server::start(options, std::move(served));
  if (!server) throw std::runtime_error("the server did not start");
  return server;
}

}  // namespace riposte::bench
