// A backend's messages, when there are more than one update can carry.
#include <map>

#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;

/// A batch's item. The text is padded to that size.
std::string message_for(const std::string& recipients, std::string text, std::size_t size = 0) {
  text.resize(std::max(size, text.size()), ' ');
  if (recipients == "red" || recipients == "blue")
    return R"({"message": {"team": ")" + recipients + R"(", "text": ")" + text + "\"}},";
  if (recipients == "everyone")
    return R"({"message": {"everyone": true, "text": ")" + text + "\"}},";
  return R"({"player": ")" + recipients + R"(", "message": {"text": ")" + text + "\"}},";
}

v1::BatchAnswer send_all(TestRoom& harness, std::string items) {
  items.pop_back();
  return harness.ask("/batch", R"({"items": [)" + items + "]}").batch();
}

std::vector<std::string> words_heard_by(const Player& player) {
  std::vector<std::string> words;
  words.reserve(player.messages.size());
  for (const auto& [events, text] : player.messages)
    words.push_back(text.substr(0, text.find(' ')));
  return words;
}

TEST(Messages, ComeInOrderOverSeveralTicks) {
  TestRoom harness(duel(), {.max_backlog = 65'536});
  harness.lanes = true;
  const Player& ann = harness.join({.name = "ann", .team = "red"});
  harness.lanes = false;
  const Player& bob = harness.join({.name = "bob", .team = "blue"});
  std::string items;
  std::map<std::string, std::vector<std::string>> expected;
  const std::array<std::string, 6> turns{"everyone", "everyone", "red", "bob", "blue", "ann"};
  for (std::size_t i = 0; i < 120; ++i) {
    const std::string& recipients = turns.at(i % turns.size());
    items += message_for(recipients, std::to_string(i), i % 5 == 0 ? 0 : 9000);
    if (recipients != "bob" && recipients != "blue") expected["ann"].push_back(std::to_string(i));
    if (recipients != "ann" && recipients != "red") expected["bob"].push_back(std::to_string(i));
  }
  send_all(harness, items);
  EXPECT_LT(ann.messages.size(), 20);
  const Player& late = harness.join({.name = "late", .team = "red"});
  harness.step(40);
  EXPECT_EQ(words_heard_by(ann), expected["ann"]);
  EXPECT_EQ(words_heard_by(bob), expected["bob"]);
  EXPECT_THAT(late.messages, SizeIs(0));
  EXPECT_TRUE(harness.room().messages().empty());
}

TEST(Messages, GoToThoseWhoWereInTheTeamWhenTheyWereSent) {
  TestRoom harness(duel(), {.max_backlog = 40'000});
  Player& ann = harness.join({.name = "ann", .team = "red"});
  std::string items;
  for (int i = 0; i < 10; ++i) items += message_for("everyone", "filler", 30'000);
  send_all(harness, items + message_for("red", "old-red") + message_for("blue", "old-blue") +
                        R"({"player": "ann", "set_team": {"team": "blue"}},)");
  send_all(harness, message_for("red", "new-red") + message_for("blue", "new-blue"));
  harness.step(20);
  ann.messages.erase(ann.messages.begin(), ann.messages.begin() + 10);
  EXPECT_THAT(words_heard_by(ann), ElementsAre("old-red", "new-blue"));
}

TEST(Messages, WaitForAClientThatIsSlow) {
  TestRoom harness(duel(), {.max_backlog = 200'000});
  const Player& ann = harness.join({.name = "ann"});
  std::string items;
  for (int i = 0; i < 100; ++i) items += message_for("everyone", "x", 30'000);
  ann.pipe->reading = false;
  send_all(harness, items);
  harness.step(60);
  ann.pipe->reading = true;
  harness.step(40);
  EXPECT_EQ(ann.ending(), "none");
  EXPECT_THAT(ann.messages, SizeIs(100));
}

TEST(Messages, AreRefusedPast64MiBUntilTheSlowestIsDropped) {
  TestRoom harness(duel());
  const Player& ann = harness.join({.name = "ann"});
  ann.pipe->reading = false;
  const std::string text(32'768, 'x');
  int taken = 0;
  while (harness.room().messages().add({}, text)) ++taken;
  EXPECT_NEAR(taken, 2048, 8);
  const v1::Error error = send_all(harness, message_for("everyone", text)).items(0).error();
  EXPECT_EQ(error.code(), "limit");
  EXPECT_THAT(error.message(), ::testing::HasSubstr("64 MiB"));
  harness.step(5);
  EXPECT_TRUE(ann.pipe->closed);
  EXPECT_TRUE(send_all(harness, message_for("everyone", text)).items(0).ok());
}

}  // namespace
}  // namespace riposte::test
