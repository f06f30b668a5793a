// What is kept from tick to tick gives the same answers as asking the world afresh.
#include "replication/interest.hpp"

#include <map>
#include <set>

#include <gmock/gmock.h>

#include "support/arena.hpp"

namespace riposte::test {
namespace {

/// Follows one entity, and looks round on some ticks only, as a client in a crowd does.
class Watcher {
 public:
  explicit Watcher(EntityId entity) : entity_(entity) { interest_.add_observer(entity); }

  void check(const TickSnapshot& snapshot, bool looks) {
    const Publication& entities = snapshot.entities();
    std::vector<Sighting> sightings;
    snapshot.world().look(entity_, sightings);
    std::set<EntityId> expected;
    for (const auto [id, fringe] : sightings) {
      if (!fringe || seen_.contains(id)) expected.insert(id);
    }
    interest_.follow(snapshot);
    if (looks) {
      interest_.look(snapshot);
      seen_ = expected;
      std::vector<EntityId> listed;
      for (const Slot slot : interest_.seen()) listed.push_back(entities.ids()[slot]);
      ASSERT_THAT(listed, ::testing::ElementsAreArray(expected));
    }
    for (const Slot slot : entities.slots())
      ASSERT_EQ(interest_.sees(slot, snapshot), expected.contains(entities.ids()[slot]));
  }

 private:
  EntityId entity_;
  Interest interest_;
  std::set<EntityId> seen_;
};

TEST(Interest, EqualsAFreshLookThroughoutABrawl) {
  for (const bool shared_vision : {false, true}) {
    const auto game = std::make_shared<Game>(*duel());
    game->view_range = 4_m;
    game->view_hysteresis = 1_m;
    game->shared_vision = shared_vision;
    World world = World::create(game).value();
    std::mt19937_64 random(2);
    TickSnapshot snapshot;
    const TickSnapshot::PlayerNames names;
    const PropertyStore properties;
    std::map<EntityId, Watcher> watchers;
    for (int tick = 0; tick < 300; ++tick) {
      snapshot.capture(world, world.step(random_commands(world, 100, random)), names, properties);
      std::erase_if(watchers, [&](const auto& entry) { return !world.find(entry.first); });
      for (const Slot slot : snapshot.entities().slots()) {
        const EntityId id = snapshot.entities().ids()[slot];
        if (slot % 4 == 0) watchers.try_emplace(id, id);
      }
      for (auto& [id, watcher] : watchers)
        ASSERT_NO_FATAL_FAILURE(watcher.check(snapshot, random() % 3 != 0)) << "tick " << tick;
    }
    EXPECT_GT(snapshot.anchors().epoch(), 3);
    EXPECT_LT(snapshot.anchors().epoch(), 150);
  }
}

TEST(Publication, MarksEveryViewAndKitThatChangesAsDirty) {
  World world = World::create(duel()).value();
  std::mt19937_64 random(3);
  Publication publication;
  std::map<EntityId, Kit> kits;
  std::size_t spared = 0;
  for (int tick = 0; tick < 900; ++tick) {
    // With lulls, in which only time changes anything.
    world.step(tick % 150 < 60 ? random_commands(world, 40, random) : std::vector<Command>());
    if (tick % 400 == 0) world = World(world.save());
    publication.update(world);
    for (const auto [slot, change] : publication.dirty())
      world.read_kit(publication.ids()[slot], kits[publication.ids()[slot]]);
    for (const Slot slot : publication.slots()) {
      const EntityId id = publication.ids()[slot];
      Kit kit;
      world.read_kit(id, kit);
      ASSERT_EQ(publication.view(slot), world.find(id)) << "tick " << tick;
      ASSERT_TRUE(kit == kits[id]) << "tick " << tick;
      ASSERT_TRUE(publication.gait(slot) == world.gait_of(id)) << "tick " << tick;
      spared +=
          std::ranges::count(publication.dirty(), slot, &Publication::Dirty::slot) == 0 ? 1U : 0U;
    }
  }
  EXPECT_GT(spared, 1000);
}

}  // namespace
}  // namespace riposte::test
