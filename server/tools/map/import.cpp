#include "tools/map/import.hpp"

#include <algorithm>
#include <chrono>

#include "config/exit_status.hpp"
#include "text/text.hpp"
#include "tools/map/bake.hpp"
#include "tools/map/borders.hpp"
#include "tools/map/drawing.hpp"
#include "tools/map/files.hpp"
#include "tools/map/floors.hpp"
#include "tools/map/hidden_floors.hpp"
#include "tools/map/navmesh.hpp"
#include "tools/map/readers.hpp"
#include "tools/map/report.hpp"

namespace riposte::maps {
namespace {

/// A steeper face is a wall, which is no news.
constexpr double steepest_slope = 80;

enum class LevelFormat : std::uint8_t { obj, gltf, tiled, png, raw };

LevelFormat format_of(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".obj") return LevelFormat::obj;
  if (ending == ".gltf" || ending == ".glb") return LevelFormat::gltf;
  if (ending == ".tmx") return LevelFormat::tiled;
  if (ending == ".png") return LevelFormat::png;
  if (ending == ".r16" || ending == ".raw") return LevelFormat::raw;
  throw ImportError("its name must end in .obj, .gltf, .glb, .tmx, .png, .r16 or .raw");
}

void check_flags(const ImportOptions& options, LevelFormat format) {
  const bool is_mesh = format == LevelFormat::obj || format == LevelFormat::gltf;
  const bool is_tiled = format == LevelFormat::tiled;
  if (!is_mesh && (options.navmesh || options.z_up))
    throw ImportError("--navmesh and --up z are only for OBJ and glTF");
  if (is_mesh && options.height)
    throw ImportError("--height is only for heightmaps and Tiled maps");
  if (!is_tiled && !options.layers.empty()) throw ImportError("--layer is only for Tiled maps");
  if ((is_tiled || options.navmesh) && options.cell)
    throw ImportError("--cell is only for levels that need baking");
}

void add_solids(const Level& level, MapData& map) {
  PointSet points(map.points);
  for (MapFace face : level.faces) {
    for (PointIndex& corner : face) corner = points.add(level.points[corner]);
    map.solids.push_back(face);
  }
}

void remove_unused_points(MapData& map) {
  std::vector<Position> used;
  std::vector<PointIndex> places(map.points.size(), UINT32_MAX);
  const auto renumber = [&](PointIndex& point) {
    if (places[point] == UINT32_MAX) {
      places[point] = static_cast<PointIndex>(used.size());
      used.push_back(map.points[point]);
    }
    point = places[point];
  };
  for (Floor& floor : map.floors) {
    std::ranges::for_each(floor.corners, renumber);
    for (MapFace& face : floor.surface) std::ranges::for_each(face, renumber);
  }
  for (MapEdge& edge : map.edges) {
    renumber(edge.from);
    renumber(edge.to);
  }
  for (auto& link : map.links) std::ranges::for_each(link, renumber);
  for (MapFace& face : map.solids) std::ranges::for_each(face, renumber);
  map.points = std::move(used);
}

void add_exact_floors(const Level& mesh, const ImportOptions& options, MapData& map) {
  options.progress(fmt::format("Joining {} triangles into floors", mesh.faces.size()));
  // An exporter rounds its points. A Tiled map's are exact, and its floors can be thinner than
  // that.
  add_navmesh_floors(mesh, options.navmesh ? 5 : 0.1, map);
  if (map.floors.empty()) throw ImportError("has no floor: every face is upright; is --up right?");
  options.progress("Finding the edges");
  add_closed_edges(map);
  map.solids = surfaces_of(map.floors);
}

void bake_level(const Level& level, const ImportOptions& options, MapData& map,
                ImportedMap& found) {
  Voxels voxels(level, options);
  const FaceIndex solids(level.points, level.faces);
  add_baked_floors(voxels, solids, options, map);
  found.hidden_islands = remove_hidden_islands(solids, options.spawns, map);
  if (map.floors.empty()) {
    const auto [low, high] = extent_of(level.points);
    const Vector3 size = (high - low) * 0.001;
    throw ImportError(
        "has no floor to stand on in its {:g} by {:g} m, {:g} m high; check --up, --scale, "
        "--slope and a heightmap's --height",
        size.x, size.z, size.y);
  }
  options.progress("Finding the edges");
  add_probed_edges(voxels, map);
  add_solids(level, map);
  for (const MapFace& indices : level.faces) {
    const FaceCorners face = corners_of(indices, level.points);
    if (normal_of(face).y > 0 && !is_walkable(face, options.slope) &&
        is_walkable(face, steepest_slope))
      found.steep.push_back(face);
  }
}

ImportedMap import_or_throw(const ImportOptions& options) {
  const LevelFormat format = format_of(options.file);
  check_flags(options, format);
  options.progress("Reading " + printable(options.file.string()));
  ImportedMap found;
  MapData map{.step = options.step, .radius = options.radius, .bare = options.navmesh};
  if (format == LevelFormat::tiled) {
    const TiledLevel level = extrude(read_tiled(options), options.height.value_or(3_m));
    add_exact_floors(level.ground, options, map);
    add_solids(level.walls, map);
  } else if (format == LevelFormat::png || format == LevelFormat::raw) {
    bake_level(read_heightmap(options, format == LevelFormat::png), options, map, found);
  } else {
    const Level level = format == LevelFormat::obj ? read_obj(options) : read_gltf(options);
    if (options.navmesh) {
      add_exact_floors(level, options, map);
    } else {
      bake_level(level, options, map, found);
    }
  }
  options.progress("Checking the map");
  remove_unused_points(map);
  auto decoded = Map::decode(encode_map(map));
  if (!decoded) throw ImportError("gives a map that {}", decoded.error().problem);
  found.map = std::move(*decoded);
  return found;
}

}  // namespace

tl::expected<ImportedMap, std::string> import_map(const ImportOptions& options) {
  try {
    return import_or_throw(options);
  } catch (const ImportError& error) {
    return tl::unexpected(error.what());
  } catch (const std::bad_alloc&) {
    return tl::unexpected<std::string>("needs more memory than there is");
  }
}

int run_import(ImportOptions options, const std::filesystem::path& output,
               const std::filesystem::path& drawing) {
  const auto refuse = [](const std::string& problem) {
    fmt::print(stderr, "riposte: {}\n", problem);
    return exit_status::unusable_input;
  };
  std::error_code ignored;
  if (equivalent(options.file, output, ignored) || equivalent(options.file, drawing, ignored) ||
      output.lexically_normal() == drawing.lexically_normal())
    return refuse("the level, the map and the drawing must be different files");
  options.progress = [start = std::chrono::steady_clock::now()](const std::string& stage) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fmt::print(stderr, "{:5.1f} s  {}\n", taken.count(), stage);
  };
  const auto imported = import_map(options);
  if (!imported) return refuse(printable(options.file.string()) + ": " + imported.error());
  try {
    if (!drawing.empty()) write_output(drawing, draw_map(*imported, options.spawns));
    write_output(output, imported->map->bytes());
  } catch (const ImportError& error) {
    return refuse(error.what());
  }
  fmt::print("{}: {}", printable(output.string()), describe_map(*imported, options));
  return exit_status::done;
}

}  // namespace riposte::maps
