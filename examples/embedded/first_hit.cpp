// The simulation alone, with no server: a game in code, and one cast.
#include <iostream>

#include <riposte/world.hpp>

using namespace riposte;

int main() {
  const Strike blow{.delivery = Zone{{Area{Sector{5_m, 60_deg}}}}, .effects = {{{Damage{25_hp}}}}};
  const Collider body{.name = "body", .body = {Cylinder{0.4_m, 1.8_m}}};
  auto game = std::make_shared<Game>();
  game->skills = {{.name = "cleave", .strikes = {blow}}};
  game->archetypes = {
      {.name = "knight", .health = 100_hp, .colliders = {body}, .skills = {{SkillId{0}}}}};

  auto world = World::create(game);
  if (!world) {
    for (const Flaw& flaw : world.error()) std::cerr << flaw.field << ": " << flaw.problem << '\n';
    return 1;
  }
  world->step(std::vector<Command>{Spawn{.pose = Pose{}}, Spawn{.pose = Pose{{0_m, 0_m, 3_m}}}});
  for (const Event& event : world->step(std::vector<Command>{Cast{EntityId{1}, SkillId{0}}})) {
    if (const auto* hit = std::get_if<Hit>(&event))
      std::cout << hit->damage.count << " damage, " << hit->health.count << " health left\n";
  }
}
