#include "bench/battle.hpp"

#include <cmath>

namespace riposte::bench {
namespace {

constexpr SkillId slash{0};
constexpr SkillId shield_bash{1};
constexpr SkillId fire_bolt{2};
constexpr SkillId blizzard{3};
constexpr SkillId bite{4};
constexpr StatusId burning{0};
constexpr StatusId chilled{1};
constexpr StatusId stunned{2};
constexpr StatusId shielded{3};
constexpr ResourceId mana{0};
constexpr DamageTypeId physical{0};

std::vector<Status> battle_statuses(AttributeId armour) {
  return {
      {.name = "burning",
       .duration = Duration(3000),
       .max_stacks = 3,
       .pulse = Duration(500),
       .effects = {{{Damage{6_hp}}}}},
      {.name = "chilled", .duration = Duration(1500), .slow = 0.4, .modifiers = {{armour, -10.0}}},
      {.name = "stunned", .duration = Duration(600), .traits = bit_of(Trait::stun)},
      {.name = "shielded", .duration = Duration(4000), .shield = 40_hp}};
}

std::vector<Skill> battle_skills(AttributeId power) {
  Scaled<Health> heavy = 40_hp;
  heavy.ratios = {{power, {0.5}}};
  const Swing arc{.hitboxes = {"sword"},
                  .active = Duration(200),
                  .keyframes = {{Duration(0), {.yaw = -60_deg}}, {Duration(200), {.yaw = 60_deg}}}};
  const Strike shield_self{.at_caster = true,
                           .targets = {.enemies = false, .self = true},
                           .effects = {{{AddStatus{shielded}}}}};
  return {
      {.name = "slash",
       .cooldown = Duration(600),
       .recovery = Duration(100),
       .strikes = {{.windup = Duration(100),
                    .delivery = arc,
                    .effects = {{{Damage{heavy, physical}}}}}}},
      {.name = "shield_bash",
       .cooldown = Duration(3000),
       .footing = Footing::rooted,
       .strikes = {{.windup = Duration(200),
                    .delivery = Zone{{{Sector{4_m, 120_deg}}}},
                    .effects = {{{Damage{25_hp, physical}, AddStatus{stunned}}}}},
                   shield_self}},
      {.name = "fire_bolt",
       .cooldown = Duration(600),
       .costs = {{mana, 10.0}},
       .strikes = {{.windup = Duration(150),
                    .delivery = Projectile{.speed = Speed{25'000}, .range = 15_m, .radius = 0.25_m},
                    .effects = {{{Damage{heavy}, AddStatus{burning}}}}}}},
      {.name = "blizzard",
       .cooldown = Duration(3000),
       .costs = {{mana, 30.0}},
       .strikes = {{.delivery = Zone{.area = {{Circle{3_m}, {{}, {}, 6_m}}},
                                     .delay = Duration(300),
                                     .lasts = Duration(1500),
                                     .pulse = Duration(500)},
                    .effects = {{{Damage{10_hp}, AddStatus{chilled}}}}}}},
      {.name = "bite",
       .aim = Aim::unit,
       .range = 1.5_m,
       .cooldown = Duration(1000),
       .attack = true,
       .strikes = {{.windup = Duration(200), .effects = {{{Damage{20_hp, physical}}}}}}}};
}

std::vector<Archetype> battle_archetypes(AttributeId armour, AttributeId power) {
  const Collider body{.name = "body", .body = {Cylinder{0.4_m, 1.8_m}}};
  const Collider sword{.name = "sword",
                       .role = Role::hitbox,
                       .body = {Box{0.2_m, 0.2_m, 2_m}, {{}, 1_m, 1.4_m}},
                       .touches = layer_of(Role::hurtbox)};
  std::vector<Archetype> archetypes{
      {.name = "knight",
       .health = 400_hp,
       .speed = Speed{5000},
       .colliders = {body, sword},
       .skills = {{slash}, {shield_bash}},
       .attributes = {{armour, 50}, {power, 30}}},
      {.name = "mage",
       .health = 250_hp,
       .speed = Speed{5000},
       .colliders = {body},
       .skills = {{fire_bolt}, {blizzard}},
       .attributes = {{power, 40}, {AttributeId::critical_chance, 0.2}},
       .pools = {{mana, 100.0, 15.0}}},
      {.name = "wolf",
       .health = 200_hp,
       .speed = Speed{5500},
       .colliders = {body},
       .skills = {{bite}},
       .behaviour = Behaviour{.aggro = 8_m, .leash = 30_m}}};
  for (Archetype& archetype : archetypes) {
    archetype.respawn = Duration(3000);
    archetype.solid = true;
  }
  return archetypes;
}

class Battle final : public StepScene {
 public:
  explicit Battle(std::size_t bodies) : bodies_(bodies) {
    const auto armour = static_cast<AttributeId>(game->attributes.size());
    const auto power = static_cast<AttributeId>(game->attributes.size() + 1);
    game->attributes.insert(game->attributes.end(), {{"armour"}, {"power"}});
    game->teams = {"red", "blue"};
    game->resources = {"mana"};
    game->damage_types = {{"physical", armour}};
    game->statuses = battle_statuses(armour);
    game->skills = battle_skills(power);
    game->archetypes = battle_archetypes(armour, power);

    const Length half = metres(std::sqrt(static_cast<double>(bodies) * 25) / 2);
    game->bounds = {{-half, -half}, {half, half}};
    game->spawn_points = {{.radius = half}};
    const auto draw = [&](Length most) {
      return Length(static_cast<std::int32_t>(random_.between(-most.count, most.count)));
    };
    for (std::size_t i = 0; i < bodies / 10; ++i) {
      const GroundPoint from{draw(half), draw(half)};
      game->walls.push_back({{from, {from.x + draw(5_m), from.z + draw(5_m)}}, 0.5_m});
    }
    for (std::uint32_t i = 0; i < bodies; ++i)
      commands.emplace_back(Spawn{ArchetypeId{i % 3}, TeamId{1 + (i % 2)}, {}, i % 3 == 2});
  }

  void prepare(const World& world) override {
    commands.clear();
    for (std::uint64_t i = 0; i < bodies_; ++i) {
      if (i % 3 == 2) continue;
      const std::uint64_t dice = random_.next();
      const Angle yaw(static_cast<std::int32_t>((dice >> 32U) % 36'000));
      if (dice % 30 == 0) commands.emplace_back(Walk{EntityId{i + 1}, yaw});
      if (dice % 30 != 1) continue;
      const std::uint64_t skill = (2 * (i % 3)) + ((dice >> 16U) % 4 == 0 ? 1 : 0);
      commands.emplace_back(
          Cast{EntityId{i + 1}, static_cast<SkillId>(skill), yaw, i, draw_rewind(world, random_)});
    }
  }

  [[nodiscard]] const char* find_fault(const Events& events) const override {
    return count_of<CommandRefused>(events) + count_of<LimitReached>(events) > 0
               ? "a command was refused, or a limit was reached"
               : nullptr;
  }

 private:
  std::size_t bodies_;
  Random random_{13};
};

}  // namespace

std::unique_ptr<StepScene> make_battle(std::size_t bodies) {
  return std::make_unique<Battle>(bodies);
}

}  // namespace riposte::bench
