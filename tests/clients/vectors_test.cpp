// tests/data/client_vectors holds what every client library must compute, to the millimetre.
// Each file is one session: the bytes that a real room sent, the strides that were made between
// them, and what this library then showed. Its figures come from the core's own functions.
#include <fstream>
#include <nlohmann/json.hpp>

#include "client_sim/network_simulator.hpp"
#include "clients/vector_recorder.hpp"
#include "support/files.hpp"
#include "support/test_room.hpp"
#include "text/base64.hpp"
#include "wire/geometry.hpp"

namespace riposte::test {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array vector_names{"knight", "cart", "wisp"};

std::string vector_file(const std::string& name) {
  return source_file("tests/data/client_vectors/" + name + ".jsonl");
}

void stride(client::Session& session, const Json& line) {
  client::Input input{.face = Angle(line["face"].get<int>())};
  if (!line["walk"].is_null()) input.walk = Angle(line["walk"].get<int>());
  if (line["cast"].get<bool>()) input.cast = {SkillId{0}};
  session.advance();
  session.stride(input);
}

/// Plays one line of a file, and gives it with what the session then shows.
class VectorPlayer {
 public:
  VectorPlayer() {
    session_.open({[this](std::string_view bytes) { sent_ = bytes; }});
  }

  Json play(Json line) {
    if (line.contains("receive")) {
      session_.receive(from_base64(line["receive"].get<std::string>()).value());
      line["events"] = events_;
      return line;
    }
    stride(session_, line);
    line["sent"] = to_base64(sent_);
    line["shown"] = {session_.shown().tick.count, session_.shown().fraction};
    line["predicted"] = json_of(session_.predicted());
    line["others"] = Json::object();
    for (const EntityView& entity : session_.entities()) {
      if (const auto pose = session_.pose_at(entity.id, session_.shown()))
        line["others"][std::to_string(wire::number(entity.id))] = json_of(*pose);
    }
    return line;
  }

 private:
  std::string sent_;
  int events_ = 0;
  client::Session session_{{}, {.on_event = [this](const Event&, Tick) { ++events_; }}};
};

TEST(ClientVectors, AreWhatTheCoreComputes) {
  for (const std::string name : vector_names) {
    VectorPlayer player;
    const std::vector<std::string> lines = lines_of(contents_of(vector_file(name)));
    EXPECT_GT(lines.size(), 400);
    for (const std::string& line : lines)
      ASSERT_EQ(player.play(Json::parse(line)).dump(), line) << name;
  }
}

TEST(ClaimedMovement, StandsOnlyOnceForItsOwnRootedCast) {
  TestRoom harness(game_of(contents_of(source_file("tests/data/courtyard.toml"))));
  Player wisp({.archetype = "wisp"});
  sim::NetworkSimulator link(wisp.session, {200ms}, 1, [&] { return harness.now(); });
  harness.connect(link);
  int stood = 0;
  for (int tick = 0; tick < 90; ++tick) {
    harness.step_in_parts(8, [&](std::size_t) { link.deliver(); });
    const Pose before = wisp.session.predicted();
    wisp.session.stride({.walk = Angle(tick * 2000),
                         .cast = tick == 50 ? std::optional(client::CastOrder{}) : std::nullopt});
    stood += tick > 30 && wisp.session.predicted() == before ? 1 : 0;
  }
  EXPECT_EQ(stood, 6);
  EXPECT_THAT(wisp.all<CommandRefused>(), ::testing::IsEmpty());
}

/// What happens round the player on that tick.
void stir(Room& room, std::uint64_t tick, std::uint64_t others,
          const std::function<int()>& any_yaw) {
  if (tick >= 10 && tick < 10 + others) room.order(Spawn{.pose = Pose{at(8, 8)}});
  for (std::uint64_t id = 2 + (tick % 5); id < 2 + others; id += 5) {
    room.order(Walk{EntityId{id}, Angle(any_yaw())});
    room.order(Face{EntityId{id}, Angle(any_yaw())});
  }
  if (tick == 100) room.order(Teleport{EntityId{2}, {at(-8, 8)}});
  if (tick == 110) room.order(Despawn{EntityId{3}});
  if (tick == 120) room.order(SetWall{{.name = "gate"}});
  if (tick == 200) room.order(Teleport{EntityId{1}, {at(-6, -7)}});
}

void record_vectors(const std::string& name) {
  std::ofstream file(vector_file(name));
  VectorPlayer player;
  const auto write = [&](Json line) { file << player.play(std::move(line)).dump() << '\n'; };
  TestRoom harness(game_of(contents_of(source_file("tests/data/courtyard.toml"))),
                   {.client_budget = 3000});
  VectorRecorder recorder({.archetype = name}, write);
  sim::NetworkSimulator link(recorder, {120ms, 70ms, 0.1}, 1, [&] { return harness.now(); });
  harness.lanes = true;
  const auto pipe = harness.connect(link);
  std::mt19937_64 random(name.size() + static_cast<std::uint64_t>(name[0]));
  const auto any_yaw = [&] { return static_cast<int>(random() % 90'000) - 36'000; };
  const std::uint64_t ticks_a_heading = name == "cart" ? 3 : 25;
  Json walk;
  for (std::uint64_t tick = 0; tick < 260; ++tick) {
    if (pipe->channel) recorder.key = pipe->channel->keys.server_key();
    stir(harness.room(), tick, name == "knight" ? 24 : 2, any_yaw);
    if (tick % ticks_a_heading == 0) walk = random() % 8 == 0 ? Json() : Json(any_yaw());
    harness.step_in_parts(8, [&](std::size_t part) {
      link.deliver();
      if (part != 3 || !recorder.session.joined()) return;
      const Json line{{"walk", walk}, {"face", any_yaw()}, {"cast", tick % 70 == 0}};
      write(line);
      stride(recorder.session, line);
    });
  }
}

// Run it with --gtest_also_run_disabled_tests when the core's movement has had to change.
TEST(ClientVectors, DISABLED_Record) {
  for (const std::string name : vector_names) record_vectors(name);
  EXPECT_FALSE(contents_of(vector_file("knight")).empty());
}

}  // namespace
}  // namespace riposte::test
