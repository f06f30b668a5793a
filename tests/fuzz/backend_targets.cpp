// What a backend can send: a route and its JSON, or a request as the stream carries it.
#include <nlohmann/json.hpp>

#include "base/assert.hpp"
#include "control/referee_controller.hpp"
#include "control/routes.hpp"
#include "fuzz/targets.hpp"
#include "support/test_room.hpp"

namespace riposte::fuzz {
namespace {

/// From "METHOD TARGET\nBODY".
std::optional<Problem> read_http(std::string_view text, v1::Request& request) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::size_t blank = line.find(' ');
  return read_route(line.substr(0, blank), line.substr(blank + 1), text.substr(line.size()),
                    request);
}

void ask(RoomController& controller, std::string_view text, Instant now) {
  const auto pending = std::make_shared<ControlRequest>();
  pending->return_to([](const ControlRequestPtr& done) {
    // The router fills in a room's description later.
    RIPOSTE_ASSERT(nlohmann::json::accept(json_of(done->response)));
  });
  const v1::Request& request = pending->request;
  if (text.starts_with("POST ") || text.starts_with("GET ") || text.starts_with("DELETE ")) {
    if (const auto problem = read_http(text, pending->request)) {
      pending->fail(*problem);
      return;
    }
  } else if (!wire::parse(text, pending->request)) {
    return;
  }
  if (request.has_batch() || request.has_query() || request.has_inspect_room() ||
      request.has_pause() || request.has_unpause())
    controller.take(pending, now);
}

void run_control(std::string_view input) {
  const auto parts = parts_of(input);
  test::TestRoom harness(game_for(parts[0]));
  const test::Player& player = harness.join({.name = "ann"});
  RefereeController referee("referee", referee::Referee::create().value(), {}, harness.now());
  for (const std::string_view part : std::span(parts).subspan(1)) {
    ask(harness.controller(), part, harness.now());
    ask(referee, part, harness.now());
    harness.step();
  }
  RIPOSTE_ASSERT(player.ending() != "protocol");
}

Inputs sample_requests(const Game& game) {
  const auto named = [](const auto& list) { return list.empty() ? "" : list.front().name; };
  const std::string skill = R"("skill":")" + named(game.skills) + '"';
  const std::string status = R"("status":")" + named(game.statuses) + '"';
  const std::string area = R"("area":{"shape":"sector","radius":5,"angle":90,"height":[0,2]})";
  Inputs requests{"GET /v1/rooms/r?limit=2&after=0",  "POST /v1/rooms/r/pause",
                  "POST /v1/rooms/r/unpause",         "GET /v1/rooms/r/results?kinds=hit,died",
                  "POST /v1/rooms\n{\"referee\":{}}", "POST /v1/rooms/r/query\n{" + area + "}"};
  for (const std::string& item : Inputs{
           R"("spawn":{"archetype":")" + named(game.archetypes) +
               R"(","at":[0,0,1],"puppet":true})",
           R"("entity":1,"teleport":{"at":[1,0,1],"yaw":9})", R"("entity":2,"move":{"at":[0,0,2]})",
           R"("entity":1,"route":{"waypoints":[{"x":1,"z":2}]})",
           R"("entity":1,"attack":{"target":2})", R"("player":"ann","cast":{)" + skill + "}",
           R"("entity":1,"set_skill":{"rank":2,)" + skill + "}",
           R"("entity":1,"set_cooldown":{"left":"1s",)" + skill + "}",
           R"("entity":1,"add_status":{"duration":"1s",)" + status + "}",
           R"("entity":1,"set_attribute":{"attribute":"speed","value":9})",
           R"("entity":1,"pose_collider":{"collider":"body","yaw":9})",
           R"("entity":2,"damage":{"amount":9999,"source":1})", R"("entity":2,"revive":{})",
           R"("player":"ann","set_property":{"name":"a","value":"b","audience":"team"})",
           R"("message":{"text":"hi","everyone":true})",
           R"("set_wall":{"name":"w","points":[{"x":0,"z":1},{"x":5,"z":1}],"thickness":1})",
           R"("entity":7,"place":{"at":[0,0,4],"body":{"shape":"box","size":[1,2,1]}})",
           R"("entity":7,"judge":{"targets":[7],"checks":{"walls":true,"cooldown":"1s"},)" + area +
               "}",
           R"("entity":7,"despawn":{})"})
    requests.push_back("POST /v1/rooms/r/batch\n{\"items\":[{" + item + "}]}");
  requests.emplace_back("POST /v1/rooms/r/batch\n{\"time_ms\":50,\"key\":\"k\"}");
  return requests;
}

Inputs control_seeds() {
  Inputs seeds;
  for (std::string choice; choice.size() < game_count; choice += ' ') {
    Inputs by_http{choice};
    Inputs by_stream{choice};
    for (const std::string& text : sample_requests(*game_for(choice))) {
      v1::Request request;
      const auto problem = read_http(text, request);
      RIPOSTE_ASSERT(!problem);
      by_http.push_back(text);
      by_stream.push_back(request.SerializeAsString());
      // Alone, a request runs many times as fast.
      seeds.insert(seeds.end(), {joined({choice, text}), joined({choice, by_stream.back()})});
    }
    seeds.insert(seeds.end(), {joined(by_http), joined(by_stream)});
  }
  return seeds;
}

}  // namespace

Target control() { return {"control", run_control, control_seeds}; }

}  // namespace riposte::fuzz
