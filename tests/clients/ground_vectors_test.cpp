// The shared vectors for maps, gravity and pitch, in tests/data/client_vectors/ground. They are
// like those of vectors_test.cpp, but each line has all that was sent since the line before it.
#include <fstream>

#include "client_sim/network_simulator.hpp"
#include "clients/vector_recorder.hpp"
#include "clients/yard_tour.hpp"

namespace riposte::test {
namespace {

struct GroundVector {
  enum class MapUse : std::uint8_t { none, fetched, given };

  std::string name;
  std::string archetype;
  MapUse map{};
  std::span<const TourLeg> tour = walking_tour;
  bool casts = false;  ///< It also is thrown up, and asks for a path.
};

std::vector<GroundVector> ground_vectors() {
  using enum GroundVector::MapUse;
  return {{"walker", "knight", fetched},
          {"flier", "bat", given, flying_tour},
          {"leaper", "knight", given, std::span(walking_tour).first(5), true},
          {"claimer", "scout", given, std::span(walking_tour).first(9), true},
          {"no_map", "knight", none, std::span(walking_tour).last(7), true}};
}

std::string ground_file(const std::string& name) {
  return source_file("tests/data/client_vectors/ground/" + name);
}

std::shared_ptr<const Map> shared_map() {
  return Map::decode(contents_of(ground_file("yard.map"))).value();
}

client::Input input_of_line(const VectorLine& line) {
  client::Input input{.face = Angle(line["face"].get<int>()),
                      .jump = line.contains("jump"),
                      .dive = line.contains("dive")};
  if (line.contains("walk")) input.walk = Angle(line["walk"].get<int>());
  if (line.contains("go_to")) {
    const auto [x, y, z] = line["go_to"].get<std::array<int, 3>>();
    input.walk = client::Destination{{Length(x), Length(y), Length(z)}};
  }
  if (line.contains("cast")) {
    const auto [skill, yaw, pitch] = line["cast"].get<std::array<int, 3>>();
    input.cast = {static_cast<SkillId>(skill), Angle(yaw), Angle(pitch)};
  }
  return input;
}

class GroundVectorPlayer {
 public:
  explicit GroundVectorPlayer(client::Join join)
      : session_(std::move(join), {.on_event = [this](const Event& event, Tick) { note(event); },
                                   .on_map = [this](const auto&) { ++maps_; }}) {}

  /// Gives the line with what the session then shows.
  VectorLine play(VectorLine line) {
    if (line.contains("open")) {
      if (std::exchange(opened_, true)) session_.lose({"lost"});
      session_.open({[this](std::string_view bytes) { sent_ += bytes; }});
    } else if (line.contains("receive")) {
      session_.receive(from_base64(line["receive"].get<std::string>()).value());
      line["events"] = events_;
      line["maps"] = maps_;
    } else {
      session_.advance();
      session_.stride(input_of_line(line));
      line["predicted"] = json_of(session_.predicted());
    }
    line.erase("path");
    line.erase("sent");
    if (!path_.is_null()) line["path"] = std::exchange(path_, {});
    if (!sent_.empty()) line["sent"] = to_base64(std::exchange(sent_, {}));
    return line;
  }

 private:
  void note(const Event& event) {
    ++events_;
    const auto* planned = std::get_if<PathPlanned>(&event);
    if (planned == nullptr) return;
    path_ = VectorLine::array();
    for (const auto [x, y, z] : planned->waypoints) path_.push_back({x.count, y.count, z.count});
  }

  bool opened_ = false;
  std::string sent_;
  int events_ = 0;
  int maps_ = 0;
  VectorLine path_;
  client::Session session_;
};

client::Join join_for(const GroundVector& vector) {
  return {.archetype = vector.archetype,
          .map = vector.map == GroundVector::MapUse::given ? shared_map() : nullptr};
}

TEST(GroundVectors, AreWhatTheCoreComputes) {
  for (const GroundVector& vector : ground_vectors()) {
    GroundVectorPlayer player(join_for(vector));
    const auto lines = lines_of(contents_of(ground_file(vector.name + ".jsonl")));
    EXPECT_GT(lines.size(), 250);
    for (const std::string& line : lines)
      ASSERT_EQ(player.play(VectorLine::parse(line)).dump(), line) << vector.name;
  }
}

/// Cuts the map's pieces short, so that a small map comes in several.
class SmallPieceRecorder final : public VectorRecorder {
 public:
  using VectorRecorder::VectorRecorder;

  void receive(std::string_view bytes) override {
    wire::Deframer frames(wire::max_server_message);
    frames.feed(bytes);
    std::string changed;
    while (const auto frame = frames.next()) {
      v1::ServerMessage message;
      ASSERT_TRUE(wire::parse(*frame, message));
      if (message.has_map_piece()) {
        message.mutable_map_piece()->set_data(
            std::string(shared_map()->bytes().substr(message.map_piece().offset(), 1500)));
      }
      wire::append_frame(changed, message);
    }
    VectorRecorder::receive(changed);
  }
};

VectorLine line_for(const client::Input& input, int tick, bool casts) {
  VectorLine line{{"face", input.face.value_or(Angle{}).count}};
  if (casts && tick == 140) {
    line["go_to"] = {-6'000, 0, 10'000};
  } else if (const auto* walk = std::get_if<Angle>(&input.walk)) {
    line["walk"] = walk->count;
  }
  if (input.jump || (casts && tick == 3)) line["jump"] = true;
  if (input.dive) line["dive"] = true;
  const int yaw = input.face.value_or(Angle{}).count;
  if (casts && tick == 6) line["cast"] = {0, yaw, 0};  // Rooted in mid-air.
  if (casts && tick == 50) line["cast"] = {1, yaw, 0};
  if (casts && tick == 130) line["cast"] = {2, yaw, -2150};
  return line;
}

void record_ground_vector(const GroundVector& vector) {
  const bool fetches = vector.map == GroundVector::MapUse::fetched;
  std::ofstream file(ground_file(vector.name + ".jsonl"));
  GroundVectorPlayer player(join_for(vector));
  const auto write = [&](VectorLine line) { file << player.play(std::move(line)).dump() << '\n'; };
  TestRoom harness(yard_game(vector.map == GroundVector::MapUse::none ? nullptr : shared_map()));
  SmallPieceRecorder recorder(join_for(vector), write);
  sim::NetworkSimulator link(recorder, {120ms, 70ms, 0.1}, 1, [&] { return harness.now(); });
  harness.lanes = true;
  const VectorLine open{
      {"open", {{"archetype", vector.archetype}, {"map", join_for(vector).map != nullptr}}}};
  write(open);
  auto pipe = harness.connect(link);
  const client::Session& session = recorder.session;
  int toured = 0;
  for (int tick = 0; tour_input(vector.tour, toured, {}); ++tick) {
    if (fetches && tick == 18) {
      pipe->reading = false;
      link.lose({"lost"});
      write(open);
      pipe = harness.connect(link);
    }
    if (pipe->channel) recorder.key = pipe->channel->keys.server_key();
    if (vector.casts && tick == 20) harness.room().order(Spawn{ArchetypeId{3}, {}, Pose{at(9, 9)}});
    if (vector.casts && tick == 95) harness.room().order(Cast{EntityId{2}, SkillId{3}});
    harness.step_in_parts(8, [&](std::size_t part) {
      link.deliver();
      if (part != 3 || !session.joined()) return;
      // Until the map has come, it walks to and fro.
      const bool waits = fetches && !session.game().map;
      const auto input = waits ? client::Input{.walk = Angle(tick / 4 % 2 * 18'000)}
                               : tour_input(vector.tour, toured++, session.predicted().at).value();
      const VectorLine line = line_for(input, toured, vector.casts);
      write(line);
      recorder.session.advance();
      recorder.session.stride(input_of_line(line));
    });
  }
}

// Run it with --gtest_also_run_disabled_tests when the core's movement has had to change.
TEST(GroundVectors, DISABLED_Record) {
  std::ofstream(ground_file("yard.map"), std::ios::binary) << encode_map(yard_map());
  for (const GroundVector& vector : ground_vectors()) record_ground_vector(vector);
  EXPECT_FALSE(contents_of(ground_file("walker.jsonl")).empty());
}

}  // namespace
}  // namespace riposte::test
