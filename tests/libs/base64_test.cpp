#include "text/base64.hpp"

#include <map>

#include <gtest/gtest.h>

namespace riposte::test {
namespace {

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
