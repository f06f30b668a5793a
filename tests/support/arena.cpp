#include "support/arena.hpp"

#include <stdexcept>

#include "game_file/game_file.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

template <class Id, class Named>
Id id_of(const std::vector<Named>& list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &Named::name);
  if (found == list.end()) throw std::invalid_argument("the game lacks " + std::string(name));
  return static_cast<Id>(found - list.begin());
}

/// One of the commands that only a backend gives.
Command random_decree(EntityId entity, EntityId other, const Game& game, std::mt19937_64& random) {
  const auto draw = [&](std::size_t below) {
    return static_cast<std::uint32_t>(random() % std::max<std::size_t>(below, 1));
  };
  const auto team = [&] { return TeamId{draw(game.teams.size() + 1)}; };
  const auto skill = [&] { return SkillId{draw(game.skills.size())}; };
  // A game with no scripts gets the draws that it got in release 1, which had fewer traits.
  constexpr std::size_t later_traits = 8;
  const std::size_t statuses = game.statuses.size() - (game.scripts ? 0 : later_traits);
  const auto status = [&] { return StatusId{draw(statuses)}; };
  switch (draw(10)) {
    case 0: return DealDamage{entity, Health(draw(60)), {}, other};
    case 1: return GiveHealing{entity, Health(draw(60)), other};
    case 2: return Revive{entity};
    case 3: return SetTeam{entity, team()};
    case 4: return SetCooldown{entity, skill(), Duration(draw(2) * 700)};
    case 5: return GiveStatus{entity, status(), Duration(draw(900)), 1, other};
    case 6: return EndStatus{entity, status()};
    case 7:
      return PoseCollider{entity, draw(3), {{}, Angle(static_cast<std::int32_t>(draw(36'000)))}};
    case 8: return Reveal{entity, team(), Duration(draw(900))};
    default: return SetSkill{entity, skill(), static_cast<int>(draw(3))};
  }
}

}  // namespace

namespace {

std::shared_ptr<const Game> value_or_throw(const LoadedGame& game) {
  if (game) return *game;
  std::string mistakes;
  for (const Mistake& mistake : game.error()) mistakes += describe(mistake) + "\n";
  throw std::invalid_argument(mistakes);
}

}  // namespace

std::shared_ptr<const Game> game_of(std::string_view toml) {
  return value_or_throw(parse_game(toml, "test.toml"));
}

std::shared_ptr<const Game> game_of(std::string_view toml, std::string_view lua) {
  const std::array files{SourceFile{"test.toml", "scripts = ['main.lua']\n" + std::string(toml)},
                         SourceFile{"main.lua", std::string(lua)}};
  return value_or_throw(restore_game(files));
}

std::shared_ptr<const Game> duel() {
  static const auto game = game_of(contents_of(source_file("tests/data/duel.toml")));
  return game;
}

Arena::Arena(std::shared_ptr<const Game> game, std::uint64_t seed)
    : world_(World::create(std::move(game), {seed}).value()) {}

EntityId Arena::spawn(std::string_view archetype, Position where, TeamId team, Angle yaw) {
  order(Spawn{id_of<ArchetypeId>(world_.game().archetypes, archetype), team, Pose{where, yaw}})
      .step();
  return all<Spawned>().back().entity;
}

Arena& Arena::order(const Command& command) {
  commands_.push_back(command);
  return *this;
}

Arena& Arena::cast(EntityId caster, std::string_view skill, const AimedAt& aim) {
  return order(Cast{caster, id_of<SkillId>(world_.game().skills, skill), aim});
}

Arena& Arena::step(std::int64_t ticks) {
  for (; ticks > 0; --ticks) {
    for (const Event& event : world_.step(std::exchange(commands_, {})))
      events_.emplace_back(world_.tick(), event);
  }
  return *this;
}

std::vector<Refusal> Arena::refusals() const {
  std::vector<Refusal> reasons;
  for (const auto& [tick, event] : events_) {
    if (const auto* cast = std::get_if<CastRefused>(&event)) reasons.push_back(cast->reason);
    if (const auto* other = std::get_if<CommandRefused>(&event)) reasons.push_back(other->reason);
  }
  return reasons;
}

::testing::Matcher<Hit> HitOn(EntityId victim, std::int64_t damage) {
  using ::testing::Field;
  return AllOf(Field("victim", &Hit::victim, victim),
               Field("damage", &Hit::damage, Health(damage)));
}

std::vector<Command> random_commands(const World& world, std::size_t size,
                                     std::mt19937_64& random) {
  // Only the generator's own output is the same on every platform, and only braces fix the order of
  // draws.
  const auto draw = [&](std::size_t below) { return static_cast<std::uint32_t>(random() % below); };
  const auto yaw = [&] { return Angle(static_cast<std::int32_t>(draw(36'000))); };
  const auto coordinate = [&] { return Length(static_cast<std::int32_t>(draw(16'000)) - 8000); };
  const auto place = [&] { return Position{coordinate(), {}, coordinate()}; };
  const Game& game = world.game();
  std::vector<EntityView> entities;
  world.list(entities);

  std::vector<Command> commands;
  if (entities.size() < size) {
    commands.emplace_back(Spawn{ArchetypeId{draw(game.archetypes.size())},
                                TeamId{draw(game.teams.size() + 1)}, Pose{place(), yaw()}});
  }
  for (const EntityView& entity : entities) {
    const std::uint32_t choice = draw(400);
    const std::vector<KnownSkill>& skills = game[entity.archetype].skills;
    if (choice < 60 && !skills.empty()) {
      const SkillId skill = skills[draw(skills.size())].skill;
      const std::array<AimedAt, 4> aims{yaw(), place(), entities[draw(entities.size())].id, {}};
      commands.emplace_back(Cast{entity.id, skill,
                                 aims.at(static_cast<std::size_t>(game[skill].aim)), 0,
                                 Rewind{moment_before(world.tick(), draw(5000)),
                                        Duration(draw(400)), Duration(draw(200))}});
    } else if (choice < 90) {
      commands.emplace_back(Walk{entity.id, bearing(entity.pose.at, place())});
    } else if (choice < 110) {
      commands.emplace_back(Face{entity.id, yaw()});
    } else if (choice < 120) {
      commands.emplace_back(Guard{entity.id, draw(4) == 0});
    } else if (choice < 123) {
      commands.emplace_back(SwitchCollider{entity.id, draw(3), draw(4) != 0});
    } else if (choice < 125) {
      commands.emplace_back(Teleport{entity.id, {place(), yaw()}});
    } else if (choice < 128) {
      const Position first = place();
      const Position second = place();
      commands.emplace_back(Route{entity.id, {{first.x, first.z}, {second.x, second.z}}});
    } else if (choice < 131) {
      commands.emplace_back(Attack{entity.id, entities[draw(entities.size())].id});
    } else if (choice < 135) {
      commands.emplace_back(Cancel{entity.id});
    } else if (choice >= 395) {
      commands.emplace_back(ClaimHits{
          entity.id, 0, {entities[draw(entities.size())].id, entities[draw(entities.size())].id}});
    } else if (choice >= 380) {
      for (std::uint32_t i = draw(3); i < 3; ++i) commands.emplace_back(Stride{entity.id, yaw()});
    } else if (choice >= 376) {
      commands.push_back(
          random_decree(entity.id, entities[draw(entities.size())].id, game, random));
    } else if (choice == 135 && draw(2) == 0) {
      commands.emplace_back(Despawn{entity.id});
    }
  }
  return commands;
}

}  // namespace riposte::test
