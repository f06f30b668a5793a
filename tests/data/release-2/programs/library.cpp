// Uses what release 2 added to the core as a library, on the dungeon's map. `write FOLDER MAP`
// saves a world and a referee there, and `read FOLDER MAP` loads them. Either then plays on, and
// prints what happens.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include <riposte/map.hpp>
#include <riposte/referee.hpp>
#include <riposte/world.hpp>

namespace {

using namespace riposte;
using namespace std::chrono_literals;

std::shared_ptr<const Game> make_game(std::shared_ptr<const Map> map) {
  Game game{.teams = {"red", "blue"}};
  game.rules = 2;
  game.gravity = Speed(20'000);
  game.map = std::move(map);
  Skill rifle{.name = "rifle", .aim = Aim::direction, .cooldown = Duration(700)};
  rifle.strikes.push_back({.delivery = Zone{{{Ray{30_m}, {{}, 1_m, {}}}}}});
  rifle.strikes[0].effects.push_back({{Damage{15_hp}}});
  game.skills = {rifle};
  Archetype soldier{"soldier", 90_hp, Speed(4000)};
  soldier.colliders = {{.body = {CapsuleBody{0.4_m, {{}, 1_m, {}}}, {{}, 0.4_m, {}}}}};
  soldier.skills = {{SkillId{0}}};
  soldier.jump = 1.2_m;
  soldier.behaviour = {.aggro = 8_m, .threat = ThreatRules{}};
  game.archetypes = {soldier};
  game.waves.push_back({.archetypes = {ArchetypeId{0}},
                        .team = TeamId{2},
                        .pose = {{{}, {}, 8_m}},
                        .march = {{{{}, {}, -9_m}}},
                        .every = 2s});
  return std::make_shared<const Game>(std::move(game));
}

World make_world(std::shared_ptr<const Game> game) {
  World world = World::create(std::move(game), {7}).value();
  world.step(std::vector<Command>{Spawn{{}, TeamId{1}, Pose{{{}, {}, -9_m}}, true},
                                  Spawn{{}, TeamId{1}, Pose{{2_m, {}, -9_m}}}});
  world.step(std::vector<Command>{
      GoTo{EntityId{2}, {9_m, 3_m, 8_m}}, AttackMove{EntityId{1}, {{{}, {}, 8_m}}, true},
      JoinGroup{EntityId{2}, "envoys"}, SetRelation{"envoys", "blue", Stance::neutral}});
  for (int tick = 0; tick < 40; ++tick) world.step();
  world.step(std::vector<Command>{Jump{EntityId{2}}});
  return world;
}

referee::Referee make_referee() {
  referee::Referee judge = referee::Referee::create().value();
  for (int step = 0; step < 10; ++step) {
    judge.take(referee::Advance{step * 100ms});
    referee::Place place{7, Position{Length(500 * step), {}, 4_m}};
    place.parts = {{"torso", {Cylinder{0.4_m, 1.5_m}}},
                   {"head", {CapsuleBody{0.15_m}, {{}, 1.65_m, {}}}}};
    judge.take(place);
  }
  return judge;
}

void play_on(World world, referee::Referee judge) {
  const auto number = [](auto id) { return static_cast<std::uint64_t>(id); };
  for (int tick = 0; tick < 200; ++tick) {
    for (const Event& event : world.step()) {
      if (const auto* hit = std::get_if<Hit>(&event))
        std::cout << world.tick().count << ": " << number(hit->cast.caster) << " hits "
                  << number(hit->victim) << " at z = " << hit->impact.value().z.count << '\n';
    }
  }
  std::cout << "2 is " << world.find(EntityId{2})->pose.at.y.count << " up, in "
            << world.groups_of(EntityId{2}).front() << '\n'
            << "a path has " << world.find_path({}, {9_m, 3_m, 8_m}).waypoints.size()
            << " points\n";
  referee::Question bullet{{Sphere{0.05_m}, {1_m, 1.65_m, {}}}, 150ms};
  bullet.sweep = {.to = Position{1_m, 1.65_m, 8_m}, .duration = 100ms};
  const auto ruling = judge.take(bullet).value().value();
  for (const referee::Target& target : ruling.targets)
    std::cout << target.id << " was hit in the " << target.part << '\n';
}

std::string contents_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

}  // namespace

int main(int count, char** words) {
  if (count != 4) return 2;
  const std::filesystem::path folder = words[2];
  const auto game = make_game(Map::decode(contents_of(words[3])).value());
  if (std::string_view(words[1]) == "write") {
    std::ofstream(folder / "checkpoint.bin", std::ios::binary) << make_world(game).save().encode();
    std::ofstream(folder / "referee.bin", std::ios::binary) << make_referee().encode();
    play_on(make_world(game), make_referee());
  } else {
    play_on(World(Checkpoint::decode(contents_of(folder / "checkpoint.bin"), game).value()),
            referee::Referee::decode(contents_of(folder / "referee.bin")).value());
  }
}
