// Reading Tiled maps.
#include <zstd.h>

#include "maps/levels.hpp"
#include "maps/walks.hpp"
#include "text/base64.hpp"

namespace riposte::test {
namespace {

/// Of 10 by 10 tiles, each 10 pixels and so 1 m wide.
std::string tmx(const std::string& contents) {
  return R"(<map orientation="orthogonal" width="10" height="10" tilewidth="10" tileheight="10">)" +
         contents + "</map>";
}

std::string object_layer(const std::string& objects, const std::string& name = "things") {
  return fmt::format(R"(<objectgroup name="{}">{}</objectgroup>)", name, objects);
}

std::string tile_layer(const std::string& data, const std::string& name = "tiles") {
  return fmt::format(R"(<layer name="{}" width="2" height="2">{}</layer>)", name, data);
}

/// Its first tile is solid along the left half of its top 2 pixels. Its second has no shape.
constexpr const char* shaped_tiles = R"(<tileset firstgid="1" tilewidth="10" tileheight="10">
  <tile id="0"><objectgroup><object x="0" y="0" width="5" height="2"/></objectgroup></tile></tileset>)";

using TiledImport = MapImport;

TEST_F(TiledImport, CutsOutEachKindOfObject) {
  load("shapes.tmx", tmx(object_layer(R"(
    <object x="10" y="10" width="20" height="10"/>
    <object x="60" y="10" width="30" height="10" rotation="90"/>
    <object x="10" y="40"><polygon points="0,0 30,0 30,10 10,10 10,30 0,30"/></object>
    <object x="70" y="70" width="20" height="20"><ellipse/></object>
    <object x="10" y="90"><polyline points="0,0 40,0"/></object>
    <object x="50" y="50"><point/></object>
    <object x="45" y="55" width="20" height="10"><text>sign</text></object>)")));
  EXPECT_NEAR(floor_area(), 100 - 2 - 3 - 5 - 3.06 - 0.41, 0.01);
  for (const auto& [x, z] : {std::pair{2.0, 1.5}, {5.5, 3.5}, {1.5, 6.5}, {8, 8}, {3, 9}})
    EXPECT_FALSE(has_floor(x, z)) << x << " " << z;
  EXPECT_EQ(floor_at(3, 6), 0);
  EXPECT_TRUE(first_solid(*imported.map, point_at(2, 2.9, 0.5), point_at(2, 2.9, 3)));
  EXPECT_FALSE(first_solid(*imported.map, point_at(2, 3.1, 0.5), point_at(2, 3.1, 3)));
}

TEST_F(TiledImport, WalkersFindTheirWayAmongShapesThatOverlap) {
  for (std::uint32_t seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    std::string objects;
    for (int i = 0; i < 20; ++i) {
      const std::array numbers{random() % 100, random() % 100, 1 + (random() % 20), random() % 360};
      objects += fmt::format(R"(<object x="{}" y="{}" width="{}" height="3" rotation="{}"/>)",
                             numbers[0], numbers[1], numbers[2], numbers[3]);
    }
    options.scale = 0.3;
    load("rubble.tmx", tmx(object_layer(objects)));
    MapWalkers walkers(imported.map, seed);
    walkers.travel(20);
    walkers.wander(5, 200);
    EXPECT_GT(walkers.goals_reached, 15U);
    EXPECT_THAT(walkers.faults, IsEmpty());
  }
}

TEST_F(TiledImport, ReadsTilesInEveryEncodingAndFlipsTheirShapes) {
  const std::string bytes = bytes_of<std::uint32_t>({1, 0x8000'0001, 0x2000'0001, 0x4000'0001});
  std::string zstd(100, '\0');
  zstd.resize(ZSTD_compress(zstd.data(), zstd.size(), bytes.data(), bytes.size(), 1));
  const auto base64 = [](const char* compression, const std::string& packed) {
    return fmt::format("<data encoding='base64' compression='{}'>\n {}\n</data>", compression,
                       to_base64(packed));
  };
  for (const std::string& data : std::vector<std::string>{
           "<data encoding='csv'>\n1,2147483649,\n536870913,1073741825\n</data>",
           R"(<data><tile gid="1"/><tile gid="2147483649"/>
              <tile gid="536870913"/><tile gid="1073741825"/></data>)",
           base64("", bytes), base64("zlib", deflated(bytes)),
           base64("gzip", deflated(bytes, true)), base64("zstd", zstd)}) {
    load("tiles.tmx", tmx(shaped_tiles + tile_layer(data)));
    EXPECT_NEAR(floor_area(), 99.6, 1e-9);
    for (const auto& [x, z] : {std::pair{0.4, 0.1}, {1.6, 0.1}, {0.1, 1.4}, {1.4, 1.9}})
      EXPECT_FALSE(has_floor(x, z)) << data << x << " " << z;
  }
}

TEST_F(TiledImport, FollowsTemplatesAndTilesetsInOtherFiles) {
  folder.write("parts/set.tsx", shaped_tiles);
  folder.write("parts/crate.tx", R"(<template><object width="10" height="20"/></template>)");
  folder.write("parts/tree.tx", R"(<template><tileset firstgid="5" source="set.tsx"/>
    <object gid="5" width="20" height="20"/></template>)");
  load("parts.tmx", tmx(R"(<tileset firstgid="3" source="parts/set.tsx"/>
    <group offsetx="10"><objectgroup offsety="10">
      <object template="parts/crate.tx" x="0" y="0" width="30"/>
      <object template="parts/tree.tx" x="50" y="50"/>
      <object gid="3" x="0" y="80"/>
    </objectgroup></group>)"));
  EXPECT_NEAR(floor_area(), 100 - 6 - 0.4 - 0.1, 1e-9);
  for (const auto& [x, z] : {std::pair{3.9, 2.9}, {6.9, 4.3}, {1.4, 8.1}})
    EXPECT_FALSE(has_floor(x, z)) << x << " " << z;
}

TEST_F(TiledImport, ChoosesLayersByTheirNamesOrAsTold) {
  const std::string map =
      tmx(shaped_tiles + tile_layer("<data encoding='csv'>2,2,0,2</data>", "water") +
          object_layer(R"(<object x="50" y="50" width="10" height="10"/>)", "Collision") +
          object_layer(R"(<object x="70" y="70" width="20" height="20"/>)", "triggers"));
  load("layers.tmx", map);
  EXPECT_DOUBLE_EQ(floor_area(), 99);
  options.layers = {"water", "triggers"};
  load("layers.tmx", map);
  EXPECT_DOUBLE_EQ(floor_area(), 93);
  options.layers = {"lava"};
  EXPECT_THAT(refusal("layers.tmx", map),
              HasSubstr(R"(no layer "lava"; it has "Collision", "triggers", "water")"));
}

TEST_F(TiledImport, AnInfiniteMapCoversItsChunks) {
  load("endless.tmx", std::string(R"(<map infinite="1" tilewidth="10" tileheight="10">)") +
                          shaped_tiles + tile_layer(R"(<data encoding="csv">
    <chunk x="-2" y="-1" width="2" height="1">1,0</chunk>
    <chunk x="4" y="3" width="2" height="1">0,0</chunk></data>)") +
                          "</map>");
  EXPECT_NEAR(floor_area(), (8 * 5) - 0.1, 1e-9);
  EXPECT_FALSE(has_floor(-1.7, -0.9));
}

TEST_F(TiledImport, NamesWhatIsWrong) {
  std::string star;
  for (int i = 0; i < 1000; ++i)
    star += fmt::format(R"(<object x="50" y="50" width="40" height="1" rotation="{}"/>)", i * 0.3);
  for (const auto& [text, problem] : std::vector<std::pair<std::string, std::string>>{
           {"<map>\n<layer", "on line 2"},
           {"<svg/>", "is not a Tiled map"},
           {R"(<map orientation="isometric"/>)", "only orthogonal"},
           {tmx(object_layer(R"(<object width="1,5"/>)")), R"(must be a number, not "1,5")"},
           {tmx(object_layer(R"(<object id="4"><polygon points="0,0 1"/></object>)")), "object 4"},
           {tmx(object_layer(R"(<object template="lost.tx"/>)")), R"(lost.tx" cannot be read)"},
           {tmx(object_layer(R"(<object width="100" height="100"/>)")), "is all wall"},
           {tmx(object_layer(R"(<object width="1e300" height="1"/>)")), "more than 100 km out"},
           {tmx(object_layer(star)), "too many shapes that overlap"},
           {tmx(tile_layer("<data encoding='csv'>0,0,0</data>")), "does not hold 2 by 2 tiles"},
           {tmx(tile_layer("<data encoding='csv'>0,0,0,9</data>")), "tile 9, which is in no"},
           {tmx(tile_layer("<data encoding='base64' compression='zlib'>" +
                           to_base64(deflated(std::string(100'000, '\0'))) + "</data>")),
            "does not hold 2 by 2 tiles"},
           {tmx("<layer width='99999' height='99999'><data>0</data></layer>"), "32 million tiles"}})
    EXPECT_THAT(refusal("bad.tmx", text), HasSubstr(problem));
}

}  // namespace
}  // namespace riposte::test
