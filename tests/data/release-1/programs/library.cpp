// Uses the core as a library. `write FOLDER` saves a world and a referee there, and `read FOLDER`
// loads them. Either then plays on, and prints what happens.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include <riposte/referee.hpp>
#include <riposte/world.hpp>

namespace {

using namespace riposte;
using namespace std::chrono_literals;

Skill skill_of(Aim aim, Delivery delivery, std::vector<Action> actions) {
  Skill skill{.aim = aim, .range = 12_m, .cooldown = Duration(900)};
  skill.strikes.push_back({.windup = Duration(100), .delivery = std::move(delivery)});
  skill.strikes[0].effects.push_back({std::move(actions)});
  return skill;
}

/// Its skills have no names, and its statuses share one, as only a program can arrange.
std::shared_ptr<const Game> make_game() {
  Game game{.teams = {"red", "blue"}};
  game.attributes.push_back({"power", 4});
  Scaled<Health> scaled = 3_hp;
  scaled.ratios.push_back({AttributeId{11}, {0.5}});
  game.statuses.push_back({.name = "curse", .duration = Duration(2000), .slow = 0.25});
  game.statuses.push_back({.name = "curse", .duration = Duration(1500), .pulse = Duration(400)});
  game.statuses[1].effects.push_back({{Damage{scaled}}});
  game.skills = {
      skill_of(Aim::unit, Projectile{Speed(6000), 20_m, 0.2_m},
               {Damage{9_hp}, AddStatus{StatusId{1}}}),
      skill_of(Aim::point, Zone{{{Circle{2_m}}}, Duration(200), Duration(1000), Duration(250)},
               {Damage{scaled}, AddStatus{StatusId{0}}})};
  Archetype mage{"mage", 90_hp, Speed(3000), {{.body = {Cylinder{0.4_m, 1.8_m}}}}};
  mage.skills = {{SkillId{0}}, {SkillId{1}}};
  mage.respawn = 1s;
  mage.behaviour = {30_m};
  game.archetypes = {mage};
  return std::make_shared<const Game>(std::move(game));
}

World make_world() {
  World world = World::create(make_game(), {7}).value();
  std::vector<Command> commands;
  for (int i = 0; i < 6; ++i) {
    const Pose pose{{Length(2500 * i), {}, Length(9000 * (i % 2))}};
    commands.emplace_back(Spawn{{}, TeamId(1 + (i % 2)), pose, true, {{AttributeId{11}, i}}});
  }
  world.step(commands);
  for (int tick = 0; tick < 100; ++tick) world.step();
  world.step(std::vector<Command>{Despawn{EntityId{2}}});
  return world;
}

referee::Referee make_referee() {
  referee::Referee judge = referee::Referee::create().value();
  for (int step = 0; step < 10; ++step) {
    judge.take(referee::Advance{step * 100ms});
    judge.take(referee::Place{7, Position{Length(500 * step), {}, 4_m}, {}, Cylinder{0.5_m, 2_m}});
  }
  return judge;
}

void play_on(World world, referee::Referee judge) {
  const auto number = [](auto id) { return static_cast<std::uint64_t>(id); };
  for (int tick = 0; tick < 150; ++tick) {
    for (const Event& event : world.step()) {
      if (const auto* hit = std::get_if<Hit>(&event))
        std::cout << world.tick().count << ": " << number(hit->cast.caster) << " hits "
                  << number(hit->victim) << " down to " << hit->health.count << '\n';
      if (const auto* died = std::get_if<Died>(&event))
        std::cout << number(died->entity) << " dies, with " << died->assists.size() << " assists\n";
    }
  }
  const auto ruling = judge.take(referee::Question{{Rect{6_m, 1_m}}, 150ms}).value().value();
  for (const referee::Target& target : ruling.targets)
    std::cout << target.id << " was hit, at x = " << target.seen->at.x.count << '\n';
}

std::string contents_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const std::filesystem::path folder = words[2];
  if (std::string_view(words[1]) == "write") {
    std::ofstream(folder / "checkpoint.bin", std::ios::binary) << make_world().save().encode();
    std::ofstream(folder / "referee.bin", std::ios::binary) << make_referee().encode();
    play_on(make_world(), make_referee());
  } else {
    play_on(World(Checkpoint::decode(contents_of(folder / "checkpoint.bin"), make_game()).value()),
            referee::Referee::decode(contents_of(folder / "referee.bin")).value());
  }
}
