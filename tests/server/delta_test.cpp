// Whatever is lost, late or rationed, a client's table is right about all that is not deferred.
#include <deque>
#include <map>

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "replication/replicator.hpp"
#include "riposte/v1/session.pb.h"
#include "support/arena.hpp"
#include "wire/snapshot.hpp"

namespace riposte::test {
namespace {

struct LinkHabits {
  std::size_t bytes = 0;      ///< For each update.
  int ticks_between = 1;      ///< Its updates.
  std::size_t under_way = 0;  ///< Updates that it has not yet acknowledged.
};

/// One client's replicator, and its table after each update.
class Follower {
 public:
  Follower(LinkHabits habits, EntityId entity) : habits_(habits) {
    if (entity != EntityId::none) replicator_.interest().add_observer(entity);
  }

  void follow(const TickSnapshot& snapshot, std::string& transcript) {
    replicator_.follow(snapshot);
    if (ticks_++ % habits_.ticks_between != 0) return;
    replicator_.look(snapshot);
    wire::Writer out;
    replicator_.append_changes(snapshot, 0, habits_.bytes, out);
    transcript += out.bytes();
    v1::Update update;
    ASSERT_TRUE(wire::parse(out.bytes(), update));
    std::vector<EntityView>& table = tables_[update.serial()];
    ASSERT_TRUE(
        wire::apply_changes(tables_.at(update.snapshot().baseline()), update.snapshot(), table));
    check(table, update.snapshot().deferred(), snapshot);
    if (habits_.under_way == 0 && update.snapshot().left().empty()) {
      EXPECT_LE(update.ByteSizeLong() - update.kit().ByteSizeLong(), habits_.bytes);
    }
    if (update.serial() > habits_.under_way)
      replicator_.sent().acknowledge(update.serial() - habits_.under_way);
    tables_.erase(tables_.begin(), tables_.find(replicator_.sent().baseline().serial));
    copies += replicator_.sent().baseline().copies.size();
  }

  std::size_t deferred = 0;
  std::size_t copies = 0;

 private:
  void check(const std::vector<EntityView>& table, const std::string& set,
             const TickSnapshot& snapshot) {
    for (std::size_t row = 0; row < table.size(); ++row) {
      const Slot slot = snapshot.entities().slot_of(table[row].id);
      ASSERT_TRUE(replicator_.interest().sees(slot, snapshot)) << table[row].id;
      if (row / 8 < set.size() && (set[row / 8] >> (row % 8) & 1) != 0) {
        ++deferred;
      } else {
        ASSERT_TRUE(table[row] == snapshot.entities().view(slot)) << table[row].id;
      }
    }
    if (habits_.bytes > 10'000) {
      ASSERT_EQ(table.size(), replicator_.interest().seen().size());
    }
  }

  LinkHabits habits_;
  Replicator replicator_;
  std::map<std::uint64_t, std::vector<EntityView>> tables_{{0, {}}};
  int ticks_ = 0;
};

/// Gives all that was sent.
std::string follow_a_brawl(int ticks) {
  const auto game = std::make_shared<Game>(*duel());
  game->view_range = 9_m;
  World world = World::create(game).value();
  std::mt19937_64 random(5);
  for (int tick = 0; tick < 100; ++tick) world.step(random_commands(world, 120, random));
  std::vector<EntityView> entities;
  world.list(entities);

  std::deque<Follower> followers;
  for (const LinkHabits habits : {LinkHabits{60'000}, LinkHabits{60'000, 1, 5}, LinkHabits{700},
                                  LinkHabits{700, 15}, LinkHabits{700, 2, 20}}) {
    followers.emplace_back(habits, entities.at(followers.size()).id);
    followers.emplace_back(habits, EntityId::none);
  }
  TickSnapshot snapshot;
  const PropertyStore properties;
  std::string transcript;
  for (int tick = 0; tick < ticks && !::testing::Test::HasFailure(); ++tick) {
    snapshot.capture(world, world.step(random_commands(world, 120, random)), {}, properties);
    for (Follower& follower : followers) follower.follow(snapshot, transcript);
  }
  EXPECT_GT(followers.back().deferred, 100);
  EXPECT_GT(followers.back().copies, 100);
  return transcript;
}

TEST(Deltas, LeaveEveryTableRightThroughDelayRationingAndReusedSlots) { follow_a_brawl(400); }

TEST(Deltas, AreTheSameBytesInEveryInstructionSet) {
  const std::string best = follow_a_brawl(60);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(follow_a_brawl(60) == best) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace riposte::test
