// tests/data/client_vectors holds what every client library must compute, to the millimetre.
// Each file is one session: the bytes that a real room sent, the strides that were made between
// them, and what this library then showed. Its figures come from the core's own functions.
#include <fstream>
#include <nlohmann/json.hpp>

#include "client_sim/bad_link.hpp"
#include "common/base64.hpp"
#include "support/files.hpp"
#include "support/table.hpp"
#include "wire/geometry.hpp"

namespace riposte::test {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array vector_names{"knight", "cart", "wisp"};

std::string vector_file(const std::string& name) {
  return source_file("tests/data/client_vectors/" + name + ".jsonl");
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
    client::Input input{.face = Angle(line["face"].get<int>())};
    if (!line["walk"].is_null()) input.walk = Angle(line["walk"].get<int>());
    if (line["cast"].get<bool>()) input.cast = {SkillId{0}};
    session_.advance();
    session_.stride(input);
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
  static Json json_of(Pose pose) {
    return {pose.at.x.count, pose.at.y.count, pose.at.z.count, pose.yaw.count};
  }

  std::string sent_;
  int events_ = 0;
  client::Session session_{{}, {.on_event = [this](const Event&) { ++events_; }}};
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

/// Writes down what a session on a lane is sent, with each update that it applies framed as on a
/// stream. So the files have lost ticks, old baselines and repeated events, yet need no keys.
class VectorRecorder final : public client::Endpoint {
 public:
  VectorRecorder(const std::string& archetype, std::function<void(Json)> write)
      : session({.archetype = archetype}, {.on_tick = [this] { ++updates_; }}),
        write_(std::move(write)) {}

  void open(client::Carrier carrier) override { session.open(std::move(carrier)); }
  void receive(std::string_view bytes) override {
    write_({{"receive", to_base64(bytes)}});
    session.receive(bytes);
  }
  void receive_datagram(std::string_view datagram) override {
    const int before = updates_;
    session.receive_datagram(datagram);
    std::string content;
    v1::ServerDatagram opened;
    Opener(key).open(datagram, content);
    if (updates_ == before || !wire::parse(content, opened)) return;
    v1::ServerMessage message;
    *message.mutable_update() = opened.update();
    content.clear();
    wire::append_frame(content, message);
    write_({{"receive", to_base64(content)}});
  }
  std::optional<Duration> lose(client::Ending /*ending*/) override { return {}; }
  void leave() override {}
  void end(client::Ending /*ending*/) override {}
  [[nodiscard]] const std::optional<client::Ending>& ending() const override {
    return session.ending();
  }

  client::Session session;
  std::string key;

 private:
  std::function<void(Json)> write_;
  int updates_ = 0;
};

void record_vectors(const std::string& name) {
  std::ofstream file(vector_file(name));
  VectorPlayer player;
  const auto write = [&](Json line) { file << player.play(std::move(line)).dump() << '\n'; };
  Table table(game_of(contents_of(source_file("tests/data/courtyard.toml"))),
              {.client_budget = 3000});
  VectorRecorder recorder(name, write);
  sim::BadLink link(recorder, {120ms, 70ms, 0.1}, 1, [&] { return table.now(); });
  table.lanes = true;
  const auto pipe = table.connect(link);
  const std::uint64_t others = name == "knight" ? 24 : 2;
  std::mt19937_64 random(name.size() + static_cast<std::uint64_t>(name[0]));
  const auto any_yaw = [&] { return static_cast<int>(random() % 90'000) - 36'000; };
  Json walk;
  for (std::uint64_t tick = 0; tick < 260; ++tick) {
    if (pipe->airway) recorder.key = pipe->airway->keys.server_key();
    if (tick >= 10 && tick < 10 + others) table.room().order(Spawn{.pose = Pose{at(8, 8)}});
    for (std::uint64_t id = 2 + (tick % 5); id < 2 + others; id += 5) {
      table.room().order(Walk{EntityId{id}, Angle(any_yaw())});
      table.room().order(Face{EntityId{id}, Angle(any_yaw())});
    }
    if (tick == 100) table.room().order(Teleport{EntityId{2}, {at(-8, 8)}});
    if (tick == 110) table.room().order(Despawn{EntityId{3}});
    if (tick == 120) table.room().order(SetWall{{.name = "gate"}});
    if (tick == 200) table.room().order(Teleport{EntityId{1}, {at(-6, -7)}});
    if (tick % (name == "cart" ? 3 : 25) == 0) walk = random() % 8 == 0 ? Json() : Json(any_yaw());
    table.step_in_parts(8, [&](std::size_t part) {
      link.deliver();
      if (part != 3 || !recorder.session.joined()) return;
      const int face = any_yaw();
      const bool cast = tick % 70 == 0;
      write({{"walk", walk}, {"face", face}, {"cast", cast}});
      client::Input input{.face = Angle(face)};
      if (!walk.is_null()) input.walk = Angle(walk.get<int>());
      if (cast) input.cast = {SkillId{0}};
      recorder.session.advance();
      recorder.session.stride(input);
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
