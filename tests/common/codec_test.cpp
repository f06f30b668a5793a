#include "common/codec.hpp"

#include <gtest/gtest.h>

#include "common/base64.hpp"

namespace riposte::test {
namespace {

struct Earlier {
  std::int32_t number = 0;
  std::string text;
};
RIPOSTE_FIELDS(Earlier, number, text)

struct Later {
  std::int32_t number = 0;
  std::string text;
  double added = 7;
};
RIPOSTE_FIELDS(Later, number, text, added)

TEST(Codec, WritesTheBytesThatOldJournalsHold) {
  EXPECT_EQ(to_bytes(Later{-65, "ab", 2}),
            "\x03\x81\x01\x02"
            "ab\x40");
}

TEST(Codec, LetsAStructGainAFieldButNotLoseOne) {
  const Later read = from_bytes<Later>(to_bytes(Earlier{INT32_MIN, "騎士"})).value();
  EXPECT_EQ(read.number, INT32_MIN);
  EXPECT_EQ(read.text, "騎士");
  EXPECT_EQ(read.added, 7);
  EXPECT_FALSE(from_bytes<Earlier>(to_bytes(Later{})));
}

TEST(Codec, RefusesWhatIsCutShortOrDoesNotFit) {
  const Events events{Died{EntityId{1}, EntityId{UINT64_MAX}, no_skill, {EntityId{3}}},
                      Violation{EntityId{2}, Offence::wall, INT64_MIN, -0.1}};
  const std::string bytes = to_bytes(events);
  EXPECT_EQ(from_bytes<Events>(bytes), events);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(from_bytes<Events>(bytes.substr(0, size))) << size;
  EXPECT_FALSE(from_bytes<std::uint8_t>(to_bytes(256U)));
  EXPECT_FALSE(from_bytes<Events>(to_bytes(UINT64_MAX)));
}

TEST(Base64, GivesTheExamplesOfItsRfc) {
  for (const auto& [bytes, text] : std::map<std::string, std::string>{
           {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {"foobar", "Zm9vYmFy"}}) {
    EXPECT_EQ(to_base64(bytes), text);
    EXPECT_EQ(from_base64(text), bytes);
  }
  EXPECT_EQ(to_base64_url("\xFB\xFF"), "-_8");
  EXPECT_EQ(from_base64("-_8"), "\xFB\xFF");
  for (const char* text : {"Z", "Zh", "Z g"}) EXPECT_FALSE(from_base64(text)) << text;
}

}  // namespace
}  // namespace riposte::test
