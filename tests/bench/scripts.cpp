#include "bench/scripts.hpp"

namespace riposte::bench {
namespace {

constexpr std::string_view game_file = R"(
[archetype.unit]
health = 1e12
speed = 6
body = { shape = "cylinder", radius = 0.55, height = 1.8 }
skills = ["sector", "rect", "triangle", "circle"]

[skill]
sector = { damage = 1, area = { shape = "sector", radius = 8, angle = 90 } }
rect = { damage = 1, area = { shape = "rect", length = 12, width = 3 } }
triangle = { damage = 1, area = { shape = "triangle", side = 8, angle = 60 } }
circle = { damage = 1, area = { shape = "circle", radius = 5 } }
)";

constexpr std::array<const char*, 4> shapes{"sector", "rect", "triangle", "circle"};

void write_area(std::string_view shape, v1::AreaSpec& area) {
  area.set_shape(std::string(shape));
  if (shape == "sector" || shape == "circle") area.set_radius(shape == "sector" ? 8 : 5);
  if (shape == "sector" || shape == "triangle") area.set_angle(shape == "sector" ? 90 : 60);
  if (shape == "triangle") area.set_side(8);
  if (shape != "rect") return;
  area.set_length(12);
  area.set_width(3);
}

void write_place(const Disc& disc, google::protobuf::RepeatedField<double>& at) {
  for (const double coordinate : {disc.x / 1000.0, 0.0, disc.z / 1000.0}) at.Add(coordinate);
}

v1::Request empty_batch() {
  v1::Request request;
  request.set_room(Script::room);
  request.mutable_batch();
  return request;
}

}  // namespace

ServedGame scripted_game() {
  ServedGame served;
  served.game = parse_game(game_file, "field.toml", {.files = &served.files}).value();
  return served;
}

v1::Request Script::creation() const {
  v1::Request request;
  request.mutable_create_room()->set_id(room);
  request.mutable_create_room()->set_stepped(true);
  if (mode_ == Mode::referee) request.mutable_create_room()->mutable_referee();
  return request;
}

v1::Request Script::tick(std::size_t casts) {
  v1::Request request = empty_batch();
  v1::Batch& batch = *request.mutable_batch();
  ++ticks_;
  workload_.move();
  if (mode_ == Mode::referee) {
    place_all(batch);
  } else {
    walk_some(batch);
  }
  for (std::size_t i = 0; i < casts; ++i) add_cast(batch);
  return request;
}

v1::Request Script::question() {
  v1::Request request = empty_batch();
  add_cast(*request.mutable_batch());
  return request;
}

void Script::place_all(v1::Batch& batch) {
  batch.set_time_ms(time_ms());
  for (std::uint64_t id = 0; const Disc& disc : workload_.discs()) {
    v1::Item& item = *batch.add_items();
    item.set_entity(++id);
    write_place(disc, *item.mutable_place()->mutable_at());
    if (ticks_ > 1) continue;
    v1::BodySpec& body = *item.mutable_place()->mutable_body();
    body.set_shape("cylinder");
    body.set_radius(disc.radius / 1000.0);
    body.set_height(1.8);
  }
}

void Script::walk_some(v1::Batch& batch) {
  const std::span<const Disc> discs = workload_.discs();
  for (std::uint64_t id = 0; const Disc& disc : discs) {
    ++id;
    if (ticks_ == 1) {
      v1::Item::Spawn& spawn = *batch.add_items()->mutable_spawn();
      spawn.set_archetype("unit");
      write_place(disc, *spawn.mutable_at());
    } else if (ticks_ == 2 || random_.next() % 100 == 0) {
      v1::Item& item = *batch.add_items();
      item.set_entity(id);
      write_place(discs[random_.next() % discs.size()], *item.mutable_move()->mutable_at());
    }
  }
}

void Script::add_cast(v1::Batch& batch) {
  v1::Item& item = *batch.add_items();
  const char* shape = shapes.at(random_.next() % shapes.size());
  const auto yaw = static_cast<double>(random_.next() % 360);
  item.set_entity((casts_++ % workload_.discs().size()) + 1);
  if (mode_ == Mode::game) {
    item.mutable_cast()->set_skill(shape);
    item.mutable_cast()->set_yaw(yaw);
    return;
  }
  v1::Item::Judge& judge = *item.mutable_judge();
  write_area(shape, *judge.mutable_area());
  judge.mutable_area()->set_yaw(yaw);
  judge.set_from_caster(true);
  judge.set_time_ms(time_ms() - 100 - static_cast<double>(random_.next() % 200));
}

}  // namespace riposte::bench
