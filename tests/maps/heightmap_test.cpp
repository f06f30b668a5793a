// Reading heightmaps.
#include "maps/levels.hpp"
#include "maps/walks.hpp"

namespace riposte::test {
namespace {

std::string big_endian(std::size_t number, std::size_t size) {
  std::string bytes;
  while (size-- > 0) bytes.push_back(static_cast<char>(number >> (8 * size)));
  return bytes;
}

std::string png_chunk(const std::string& kind, const std::string& contents) {
  const std::string both = kind + contents;
  return big_endian(contents.size(), 4) + both +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(both.data()), both.size()), 4);
}

std::string grey_png(std::size_t columns, std::size_t rows, std::size_t bits,
                     const std::vector<std::uint16_t>& samples) {
  std::string lines;
  for (std::size_t i = 0; i < samples.size(); ++i)
    lines += std::string(i % columns == 0 ? 1 : 0, '\0') + big_endian(samples[i], bits / 8);
  const std::string header =
      big_endian(columns, 4) + big_endian(rows, 4) + big_endian(bits, 1) + std::string(4, '\0');
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + png_chunk("IDAT", deflated(lines)) +
         png_chunk("IEND", "");
}

double rolling_height(double x, double z) { return 5 + (2 * std::sin(x / 5)) + std::cos(z / 3); }

/// For samples that are 2 m apart, with white at 10 m.
std::vector<std::uint16_t> rolling_samples(int columns, int rows) {
  std::vector<std::uint16_t> samples;
  for (int z = 0; z < rows; ++z) {
    for (int x = 0; x < columns; ++x)
      samples.push_back(static_cast<std::uint16_t>(6553.5 * rolling_height(2 * x, 2 * z)));
  }
  return samples;
}

class HeightmapImport : public MapImport {
 protected:
  HeightmapImport() {
    options.scale = 2;
    options.height = 10_m;
  }
};

TEST_F(HeightmapImport, FollowsAPngsHeights) {
  load("hills.png", grey_png(20, 11, 16, rolling_samples(20, 11)));
  EXPECT_NEAR(floor_area(), 38 * 20, 15);
  for (int x = 2; x < 38; x += 4) {
    for (int z = 2; z < 20; z += 4) EXPECT_NEAR(floor_at(x, z), rolling_height(x, z), 0.2);
  }
  MapWalkers walkers(imported.map, 1);
  walkers.travel(30);
  EXPECT_EQ(walkers.goals_reached, 30U);
  EXPECT_THAT(walkers.faults, IsEmpty());
}

TEST_F(HeightmapImport, RawSamplesGiveTheSameMapAsAPng) {
  load("hills.png", grey_png(9, 9, 16, rolling_samples(9, 9)));
  const std::uint64_t hash = imported.map->hash();
  load("hills.r16", bytes_of(rolling_samples(9, 9)));
  EXPECT_EQ(imported.map->hash(), hash);
}

TEST_F(HeightmapImport, EvenGroundTakesFewTrianglesAndLeavesNoCrack) {
  constexpr std::size_t side = 33;
  std::vector<std::uint16_t> samples(side * side, 1000);
  samples[(side * 7) + 12] = 9000;
  options.scale = 0.5;
  load("spike.raw", bytes_of(samples));
  EXPECT_LT(data().solids.size(), 200U);
  std::map<std::pair<PointIndex, PointIndex>, int> sides;
  for (const MapFace& face : data().solids) {
    for (std::size_t i = 0; i < 3; ++i) ++sides[std::minmax(face[i], face[(i + 1) % 3])];
  }
  double open = 0;
  for (const auto& [ends, count] : sides) {
    const maps::Vector3 way =
        maps::vector_of(data().points[ends.first]) - maps::vector_of(data().points[ends.second]);
    open += count == 1 ? way.flat().length() : 0;
  }
  EXPECT_DOUBLE_EQ(open, 4 * 16'000);
}

TEST_F(HeightmapImport, NamesWhatIsWrong) {
  const std::vector<std::uint16_t> samples = rolling_samples(9, 9);
  EXPECT_THAT(refusal("bad.png", grey_png(9, 9, 8, samples)), HasSubstr("16-bit greyscale"));
  EXPECT_THAT(refusal("bad.png", grey_png(9000, 9000, 16, samples)), HasSubstr("2 to 4097"));
  EXPECT_THAT(refusal("bad.png", grey_png(9, 90, 16, samples)), HasSubstr("cut short"));
  EXPECT_THAT(refusal("bad.png", grey_png(9, 9, 16, samples).substr(0, 80)),
              HasSubstr("cut short"));
  EXPECT_THAT(refusal("bad.png", "GIF89a"), HasSubstr("is not a PNG"));
  EXPECT_THAT(refusal("bad.r16", std::string(100, 'a')), HasSubstr("no square"));
  options.navmesh = true;
  EXPECT_THAT(refusal("good.r16", bytes_of(samples)), HasSubstr("only for OBJ and glTF"));
}

}  // namespace
}  // namespace riposte::test
