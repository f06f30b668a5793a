// Reading OBJ and glTF, and keeping a navigation mesh as it is.
#include <nlohmann/json.hpp>

#include "maps/levels.hpp"
#include "maps/walks.hpp"
#include "text/base64.hpp"

namespace riposte::test {
namespace {

class BakedMesh : public MapImport {
 protected:
  BakedMesh() { options.navmesh = true; }
};

TEST_F(BakedMesh, KeepsAConcaveOutlineExactly) {
  load("ell.obj", obj_face({{0, 0, 0}, {0, 0, 10}, {2, 0, 10}, {2, 0, 2}, {10, 0, 2}, {10, 0, 0}}));
  EXPECT_DOUBLE_EQ(floor_area(), 36);
  EXPECT_TRUE(data().bare);
  const PathPlanned path =
      MapWalkers(imported.map, 1).world().find_path(point_at(1, 0, 9), point_at(9, 0, 1));
  ASSERT_EQ(path.waypoints.size(), 3U);
  EXPECT_LT((maps::vector_of(path.waypoints[1]) - maps::Vector3{2000, 0, 2000}).length(), 20);
}

TEST_F(BakedMesh, JoinsTilesAcrossRoundingAndTJunctions) {
  load("tiles.obj", obj_floor(0, 0, 4, 9) + obj_floor(4.002, 1, 8, 3, 0.1) + obj_floor(4, 3, 8, 5) +
                        obj_floor(4, 7, 8, 12) + obj_floor(0, 0, 4, 9));
  EXPECT_EQ(island_count(), 1U);
  EXPECT_NEAR(floor_area(), 72, 0.02);
  MapWalkers walkers(imported.map, 1);
  walkers.travel(20);
  walkers.wander(10, 300);
  EXPECT_EQ(walkers.goals_reached, 20U);
  EXPECT_THAT(walkers.faults, IsEmpty());
}

TEST_F(BakedMesh, ABorderDoesNotStopThoseOnTheFloorAbove) {
  load("bridge.obj", obj_floor(0, 0, 4, 20) + obj_floor(-8, 8, 12, 12, 3));
  EXPECT_EQ(island_count(), 2U);
  MapWalkers walkers(imported.map, 1);
  walkers.travel(40);
  EXPECT_THAT(walkers.faults, IsEmpty());
}

TEST_F(BakedMesh, AWalkerFitsWhereTheBakerHasTakenItsRadiusOff) {
  const std::string mesh = obj_floor(0, 0, 4, 4) + obj_floor(4, 2, 8, 2.2) + obj_floor(8, 0, 12, 4);
  for (const Length radius : {0_m, 0.4_m}) {
    options.radius = radius;
    load("neck.obj", mesh);
    const PathPlanned path = MapWalkers(imported.map, 1)
                                 .world()
                                 .find_path(point_at(1, 0, 1), point_at(11, 0, 1), ArchetypeId{});
    EXPECT_EQ(path.reaches, radius > 0_m);
  }
}

TEST_F(BakedMesh, TurnsZUpAndScales) {
  options.z_up = true;
  options.scale = 0.01;
  load("cm.obj", obj_face({{0, 0, 150}, {400, 0, 150}, {400, 200, 150}, {0, 200, 150}}));
  EXPECT_EQ(floor_at(3, -1), 1.5);
  EXPECT_DOUBLE_EQ(floor_area(), 8);
}

TEST_F(BakedMesh, ReadsObjAsEditorsSaveIt) {
  load("saved.OBJ",
       "\xEF\xBB\xBFv 0 0 0\r\nmtllib missing.mtl\r\n\tv\t0 0 +2.0e0 # far\r\nv 2 0 2 1 0 0\r\n"
       "v 2 0 0\r\nvt 0 0\r\nvn 0 1 0\r\nusemtl stone\r\nf 1/1/1 2//1 \\\r\n3/1 4 # a quad");
  EXPECT_DOUBLE_EQ(floor_area(), 4);
}

TEST_F(BakedMesh, NamesWhatIsWrongWithAnObj) {
  const std::string points = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";
  for (const auto& [text, problem] : std::vector<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {points, "has no faces"},
           {points + "f 1 2 4", "face 1 names vertex 4, but the vertices are 1 to 3"},
           {points + "f 1 2 -4", "face 1 names vertex 0"},
           {points + "f 1 2 3\nf 1 2", "face 2 has fewer than 3 corners"},
           {points + "v 1,5 0 0",
            R"(line 4: a vertex needs three numbers such as -1.5, not "1,5")"},
           {points + "v 1 nan 0", "line 4: a vertex needs"},
           {points + "v 1 0", "line 4: a vertex needs"},
           {points + "v 1e30 0 0\nf 1 2 4", "1,000 km or more from the origin"},
           {std::string("v\0 \0", 4), "in UTF-16"},
           {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"}})
    EXPECT_THAT(refusal("bad.obj", text), HasSubstr(problem));
  EXPECT_THAT(refusal("level.fbx", points), HasSubstr("must end in .obj"));
}

class GltfMesh : public BakedMesh {
 protected:
  /// A square of 2 m, as two triangles.
  std::string buffer = bytes_of<float>({0, 0, 0, 0, 0, 2, 2, 0, 0, 2, 0, 2}) +
                       bytes_of<std::uint16_t>({0, 1, 2, 2, 1, 3});
  nlohmann::json scene = nlohmann::json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "images": [{"uri": "missing.png"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
    "buffers": [{"byteLength": 60, "uri": "square.bin"}]})");

  GltfMesh() { folder.write("square.bin", buffer); }

  std::string as_glb() {
    scene["buffers"][0].erase("uri");
    std::string json = scene.dump();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    return "glTF" + bytes_of<std::uint32_t>({2, size + 88, size}) + "JSON" + json +
           bytes_of<std::uint32_t>({60, 0x004E4942}) + buffer;
  }
};

TEST_F(GltfMesh, FindsItsBufferBesideItInItOrAfterIt) {
  load("beside.gltf", scene.dump());
  EXPECT_DOUBLE_EQ(floor_area(), 4);
  const std::uint64_t hash = imported.map->hash();
  scene["buffers"][0]["uri"] = "data:application/octet-stream;base64," + to_base64(buffer);
  load("inside.gltf", scene.dump());
  EXPECT_EQ(imported.map->hash(), hash);
  load("after.glb", as_glb());
  EXPECT_EQ(imported.map->hash(), hash);
}

TEST_F(GltfMesh, AppliesEachNodesTransformAfterItsChildrens) {
  scene["nodes"] = nlohmann::json::parse(R"([
    {"children": [1, 2], "translation": [100, 5, 0], "rotation": [0, 0.70710678, 0, 0.70710678]},
    {"mesh": 0, "scale": [3, 1, 1], "translation": [10, 0, 0]},
    {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,2,50,1]},
    {"mesh": 0}])");
  load("nested.gltf", scene.dump());
  EXPECT_DOUBLE_EQ(floor_area(), 16);
  EXPECT_EQ(floor_at(101, -15.5), 5);
  EXPECT_EQ(floor_at(151, -1), 7);
}

TEST_F(GltfMesh, ReadsAStripWithNoIndices) {
  scene["meshes"][0]["primitives"][0] = {{"attributes", {{"POSITION", 0}}}, {"mode", 5}};
  load("strip.gltf", scene.dump());
  EXPECT_DOUBLE_EQ(floor_area(), 4);
}

TEST_F(GltfMesh, NamesWhatIsWrong) {
  using Json = nlohmann::json;
  for (const auto& [path, value, problem] : std::vector<std::tuple<std::string, Json, std::string>>{
           {"/nodes/0/children", Json::array({0}), "inside itself"},
           {"/nodes/0/mesh", 7, "names mesh 7"},
           {"/accessors/0/count", 5, "accessor 0 runs past the end"},
           {"/accessors/0/count", std::uint64_t{1} << 62U, "accessor 0 runs past the end"},
           {"/accessors/0/count", 3, "names vertex 3 of a mesh that has 3"},
           {"/accessors/0/type", "VEC2", "wrong type"},
           {"/bufferViews/1/byteOffset", 56, "accessor 1 runs past the end"},
           {"/buffers/0/uri", "lost.bin", "lost.bin"},
           {"/extensionsRequired", Json::array({"KHR_draco_mesh_compression"}), "needs KHR_draco"},
           {"/extras", Json::parse(std::string(99, '[') + std::string(99, ']')), "too deep"}}) {
    Json broken = scene;
    broken[Json::json_pointer(path)] = value;
    EXPECT_THAT(refusal("bad.gltf", broken.dump()), HasSubstr(problem)) << path;
  }
  const std::string whole = as_glb();
  for (std::size_t size = 1; size < whole.size(); size += 7)
    EXPECT_THAT(refusal("cut.glb", whole.substr(0, size)), HasSubstr("cut short")) << size;
}

}  // namespace
}  // namespace riposte::test
