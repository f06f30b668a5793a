# `riposte map import`. Debian's Recast and stb come without files for CMake.
find_package(pugixml REQUIRED)
find_package(TinyGLTF REQUIRED CONFIG)
find_package(tinyobjloader REQUIRED CONFIG)
find_package(ZLIB REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_library(riposte_map_import STATIC
  bake.cpp
  borders.cpp
  box_tree.cpp
  drawing.cpp
  face_index.cpp
  files.cpp
  gltf_reader.cpp
  heightmap_reader.cpp
  hidden_floors.cpp
  import.cpp
  level.cpp
  navmesh.cpp
  obj_reader.cpp
  report.cpp
  surface.cpp
  tiled_data.cpp
  tiled_level.cpp
  tiled_reader.cpp
  voxels.cpp)
riposte_target(riposte_map_import)
target_include_directories(riposte_map_import PUBLIC ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(riposte_map_import
  PUBLIC riposte::core riposte_text fmt::fmt
  PRIVATE Boost::headers nlohmann_json::nlohmann_json pugixml::pugixml TinyGLTF::TinyGLTF
    tinyobjloader::tinyobjloader_double ZLIB::ZLIB zstd::libzstd_shared ${RECAST_LIBRARY} ${STB_LIBRARY})
# Their libraries are slow to compile.
set_source_files_properties(box_tree.cpp gltf_reader.cpp tiled_level.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
