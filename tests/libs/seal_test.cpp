#include "crypto/seal.hpp"

#include <gmock/gmock.h>

namespace riposte::test {
namespace {

using enum Opener::Outcome;

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (; !hex.empty(); hex.remove_prefix(2))
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(0, 2)), nullptr, 16));
  return bytes;
}

class Sealing : public ::testing::Test {
 protected:
  std::string sealed(std::string_view text) {
    std::string datagram;
    sealer.seal(text, datagram);
    return datagram;
  }

  const std::string key =
      from_hex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
  Sealer sealer{"lane one", key};
  Opener opener{key};
  std::string content;
};

TEST_F(Sealing, OpensTheExampleInRfc7518) {
  const std::string example = from_hex(
      "1af38c2dc2b96ffdd86694092341bc04"
      "c80edfa32ddf39d5ef00c0b468834279a2e46a1b8049f792f76bfe54b903a9c9"
      "a94ac9b47ad2655c5f10f9aef71427e2fc6f9b3f399a221489f16362c7032336"
      "09d45ac69864e3321cf82935ac4096c86e133314c54019e8ca7980dfa4b9cf1b"
      "384c486f3a54c51078158ee5d79de59fbd34d848b3d69550a67646344427ade5"
      "4b8851ffb598f7f80074b9473c82e2db"
      "652c3fa36b0a7c5b3219fab3a30bc1c4");
  ASSERT_TRUE(Cipher(key, Cipher::Use::opening)
                  .open("The second principle of Auguste Kerckhoffs", example, content));
  EXPECT_THAT(content,
              ::testing::AllOf(::testing::StartsWith("A cipher system must"),
                               ::testing::EndsWith("inconvenience"), ::testing::SizeIs(128)));
}

TEST_F(Sealing, CarriesEverySizeInUnder1200Bytes) {
  for (std::size_t size = 0; size <= max_datagram_content; ++size) {
    const std::string text(size, static_cast<char>(size));
    const std::string datagram = sealed(text);
    ASSERT_LT(datagram.size(), 1200);
    ASSERT_EQ(opener.open(datagram, content), newest);
    ASSERT_EQ(content, text);
  }
}

TEST_F(Sealing, NeverRepeatsAnIv) {
  EXPECT_NE(sealed("a").substr(16, 16), sealed("a").substr(16, 16));
}

TEST_F(Sealing, RefusesAnyChangeAndAnyOtherKey) {
  const std::string datagram = sealed("cleave");
  for (std::size_t bit = 0; bit < datagram.size() * 8; ++bit) {
    std::string changed = datagram;
    changed[bit / 8] = static_cast<char>(changed[bit / 8] ^ (1 << (bit % 8)));
    ASSERT_EQ(opener.open(changed, content), refused) << bit;
    ASSERT_EQ(opener.open(datagram.substr(0, bit / 8), content), refused) << bit;
  }
  EXPECT_EQ(Opener(std::string(32, 'k')).open(datagram, content), refused);
  EXPECT_EQ(opener.open(datagram, content), newest);
}

TEST_F(Sealing, OpensEachDatagramOnceWithinItsWindow) {
  std::vector<std::string> datagrams(200);
  for (std::string& datagram : datagrams) datagram = sealed("");
  const std::vector<std::pair<std::size_t, Opener::Outcome>> arrivals{
      {1, newest},   {1, refused},   {0, overtaken},   {0, refused},
      {65, newest},  {1, refused},   {2, overtaken},   {2, refused},
      {199, newest}, {135, refused}, {136, overtaken}, {65, refused}};
  for (const auto& [index, outcome] : arrivals)
    EXPECT_EQ(opener.open(datagrams[index], content), outcome) << index;
}

}  // namespace
}  // namespace riposte::test
