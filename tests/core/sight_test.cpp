// The indexes that keep vision and NPCs linear in a crowd must answer as trying everyone would.
#include <cmath>
#include <map>

#include "riposte/prediction.hpp"
#include "support/arena.hpp"

namespace riposte::test {
namespace {

std::shared_ptr<const Game> camp_game(const std::string& settings) {
  return game_of("game = { teams = ['red', 'blue'], view_range = 6, view_hysteresis = 2, " +
                 settings + R"( }
    wall = [{ points = [[0, -9], [0, -1]] }, { points = [[0, 1], [0, 5], [4, 5]], thickness = 0.2 },
            { points = [[-6, 2], [-2, 2]], height = 0.5 }]
    status.sneak.traits = ["stealth"]
    skill.jab = { aim = "unit", range = 99, attack = true, cooldown = "1s", damage = 1, without_tags = ["holy"] }
    [archetype]
    guard = { health = 99, body.shape = "point", skills = ["jab"], behaviour.aggro = 7, playable = false }
    hound = { health = 99, body.shape = "point", skills = ["jab"], behaviour.aggro = 7, attributes.detection = 1.5, playable = false }
    thief = { health = 99, body.shape = "point", passives = ["sneak"], playable = false }
    monk = { health = 99, body.shape = "point", tags = ["holy"], playable = false }
  )");
}

/// Who is who, and the rules said plainly.
class Camp {
 public:
  Camp(const std::string& settings, std::uint64_t seed)
      : arena(camp_game(settings), seed), random_(seed) {
    for (std::uint32_t i = 0; i < 600; ++i) {
      const TeamId team{i % 25 == 0 ? 0 : 1 + (i % 2)};
      // Hounds are few.
      const ArchetypeId kind{i % 41 == 0 ? 1 : std::array{0U, 0U, 2U, 3U, 2U}.at(i % 5)};
      arena.order(Spawn{kind, team, Pose{place_for(team)}, true});
    }
  }

  Position place_for(TeamId team) {
    std::uniform_int_distribution<int> step(1, 7000);
    return {Length((team == red ? -1 : 1) * (step(random_) + 200)),
            {},
            Length((2 * step(random_)) - 7000)};
  }

  void look() { arena.world().list(all); }

  static double apart(const EntityView& a, const EntityView& b) {
    return std::hypot((a.pose.at.x - b.pose.at.x).count, (a.pose.at.z - b.pose.at.z).count);
  }
  [[nodiscard]] bool walled_off(const EntityView& a, const EntityView& b) const {
    return ground_.shields(a.pose.at, {.at = b.pose.at});
  }
  [[nodiscard]] bool sees(const EntityView& observer, const EntityView& other, double range) const {
    const auto by_eye = [&](const EntityView& eye) {
      const bool detects = other.archetype != ArchetypeId{2} ||
                           (eye.archetype == ArchetypeId{1} && apart(eye, other) <= 1500);
      return apart(eye, other) <= range && detects && !walled_off(eye, other);
    };
    if (!game_.shared_vision || observer.team == TeamId::none) return by_eye(observer);
    return other.team == observer.team || std::ranges::any_of(all, [&](const EntityView& ally) {
             return ally.team == observer.team && by_eye(ally);
           });
  }

  Arena arena;
  std::vector<EntityView> all;

 private:
  std::mt19937_64 random_;
  const Game& game_ = arena.world().game();
  Ground ground_{game_.bounds, game_.walls, game_.tick_rate};
};

TEST(SharedVision, IsWhatAnyTeammateSees) {
  Camp camp("shared_vision = true", 1);
  camp.arena.step();
  camp.look();
  for (const EntityView& observer : {camp.all[1], camp.all[2]}) {
    std::vector<std::pair<EntityId, bool>> expected;
    for (const EntityView& other : camp.all) {
      if (camp.sees(observer, other, 8000))
        expected.emplace_back(other.id, !camp.sees(observer, other, 6000));
    }
    std::vector<Sighting> sightings;
    camp.arena.world().look(observer.id, sightings);
    std::vector<std::pair<EntityId, bool>> found;
    found.reserve(sightings.size());
    for (const auto& [id, fringe] : sightings) found.emplace_back(id, fringe);
    EXPECT_EQ(found, expected);
    EXPECT_THAT(found.size(), ::testing::AllOf(::testing::Gt(330), ::testing::Lt(550)));
  }
}

TEST(SharedVision, FollowsEachCommandOfATick) {
  Camp camp("shared_vision = true", 2);
  const EntityId far = camp.arena.spawn("guard", at(500, 0), blue);
  const EntityId thief = camp.arena.spawn("thief", at(-500, 0), blue);
  const EntityId attacker = camp.arena.spawn("guard", at(0, 500), red);
  const EntityId scout = camp.arena.spawn("monk", at(-500, 3), red);
  const EntityId turncoat = camp.arena.spawn("monk", at(500, 3), blue);
  std::ptrdiff_t refusals = 0;
  // Each is asked often enough to bring an index about.
  const auto expect = [&](EntityId target, bool seen) {
    for (int i = 0; i < 40; ++i) camp.arena.order(Attack{attacker, target});
    refusals += seen ? 0 : 40;
  };
  expect(far, false);
  expect(thief, false);
  camp.arena.order(SetAttribute{scout, AttributeId::detection, 4});
  expect(thief, true);
  camp.arena.order(Teleport{scout, {at(500, -3)}});
  expect(thief, false);
  expect(far, true);
  camp.arena.order(DealDamage{scout, 99_hp});
  expect(far, false);
  camp.arena.order(SetTeam{turncoat, red});
  expect(far, true);
  EXPECT_EQ(std::ranges::count(camp.arena.step().refusals(), Refusal::no_target), refusals);
}

TEST(NpcsInACrowd, EachAttackTheNearestEnemyThatTheySee) {
  for (const char* settings : {"shared_vision = true", "shared_vision = false"}) {
    Camp camp(settings, 3);
    camp.arena.step(2);
    camp.look();
    std::map<EntityId, double> found;
    for (const CastStarted& cast : camp.arena.all<CastStarted>())
      found[cast.cast.caster] = Camp::apart(camp.arena[cast.cast.caster], camp.arena[cast.target]);

    std::map<EntityId, double> expected;
    for (const EntityView& npc : camp.all) {
      for (const EntityView& other : camp.all) {
        const bool fights = npc.archetype <= ArchetypeId{1} && other.archetype != ArchetypeId{3} &&
                            other.id != npc.id &&
                            (npc.team == TeamId::none || other.team != npc.team);
        const double apart = Camp::apart(npc, other);
        if (!fights || apart > 7000 || (expected.contains(npc.id) && expected[npc.id] <= apart))
          continue;
        if (!camp.walled_off(npc, other) && camp.sees(npc, other, 6000)) expected[npc.id] = apart;
      }
    }
    EXPECT_EQ(found, expected) << settings;
    EXPECT_GT(found.size(), 100);
  }
}

TEST(TeamChanges, EndEveryAttackOnTheOneWhoChanges) {
  Arena arena(camp_game("rules = 2"));
  const EntityId first = arena.spawn("thief", at(20, 1), blue);
  const EntityId second = arena.spawn("thief", at(20, 2), blue);
  for (const EntityId thief : {first, second}) arena.order(Reveal{thief, {}, 1min});
  for (int i = 0; i < 2; ++i) arena.order(Spawn{{}, red, Pose{at(21, i)}});
  arena.step();
  // One order is given before the first change of team, and one after it.
  arena.order(Attack{EntityId{3}, first}).order(SetTeam{second, {}});
  arena.order(Attack{EntityId{4}, first}).order(SetTeam{first, {}}).step(5);
  EXPECT_THAT(arena.refusals(), ::testing::IsEmpty());
  EXPECT_THAT(arena.all<CastStarted>(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace riposte::test
