#include "rules/corrections.hpp"

#include "rules/numbers.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

std::shared_ptr<const Game> gusty(const std::string& settings) {
  return game_of("game = { tick_rate = 128" + settings + R"( }
    archetype.monk = { health = 9, body.shape = "point" }
    status.blown = { duration = "1s", pulse = "1s", knockback = 2 }
    status.blessed = { duration = "525600min", stacking = "extend" })");
}

/// Where a pulse leaves a victim who stood at x = 4 and faced +z, with its caster at the origin.
Position blown_to(const std::string& settings, std::uint32_t version) {
  Arena arena(gusty(settings));
  arena.world().set_rules_version(version);
  const EntityId caster = arena.spawn("monk", at(0, 0));
  const EntityId victim = arena.spawn("monk", at(4, 0));
  arena.order(GiveStatus{victim, StatusId{0}, {}, 1, caster}).run_for(2s);
  return arena[victim].pose.at;
}

/// The end of a status that has been extended by 300,000 years. The world can still be restored.
Tick blessed_until(const std::string& settings, std::uint32_t version) {
  const auto game = gusty(settings);
  Arena arena(game);
  arena.world().set_rules_version(version);
  const EntityId monk = arena.spawn("monk", at(0, 0));
  arena.world().step(std::vector<Command>(300'000, GiveStatus{monk, StatusId{1}}));
  const World restored(Checkpoint::decode(arena.world().save().encode(), game).value());
  return restored.find(monk).value().statuses.at(0).ends.value();
}

TEST(Corrections, OfResultsAreHeldOffByAReplayOrByTheGame) {
  EXPECT_EQ(blown_to("", rules_version), at(6, 0));
  EXPECT_EQ(blown_to(", rules = 2", rules_version), at(6, 0));
  EXPECT_EQ(blown_to("", 1), at(4, -2));
  EXPECT_EQ(blown_to(", rules = 1", rules_version), at(4, -2));
}

TEST(Corrections, OfLimitsAreHeldOffOnlyByAReplay) {
  EXPECT_EQ(blessed_until("", rules_version), last_tick);
  EXPECT_EQ(blessed_until(", rules = 1", rules_version), last_tick);
  EXPECT_EQ(blessed_until("", 1), Tick(2 + (std::int64_t{300'000} * 365 * 86'400 * 128)));
}

TEST(Corrections, CannotBePinnedToAnUnknownVersion) {
  for (const std::uint32_t version : {0U, rules_version + 1}) {
    EXPECT_THAT(
        [&] { gusty(", rules = " + std::to_string(version)); },
        ::testing::ThrowsMessage<std::invalid_argument>(::testing::HasSubstr(
            "game.rules must be a rules version from 1 to " + std::to_string(rules_version))));
  }
}

TEST(Corrections, AreListedInTheDocs) {
  const std::string page = contents_of(source_file("docs/compatibility.md"));
  for (const auto& [name, version, pinnable] : correction_table) {
    EXPECT_LE(version, rules_version);
    EXPECT_THAT(page,
                ::testing::HasSubstr("| `" + std::string(name) + "` | " + std::to_string(version) +
                                     (pinnable ? " | yes" : " | no")));
  }
}

}  // namespace
}  // namespace riposte::test
