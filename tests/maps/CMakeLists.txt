find_package(ZLIB REQUIRED)

riposte_tests(riposte_map_tests LABEL server
  SOURCES
    bake_test.cpp
    command_test.cpp
    format_test.cpp
    heightmap_test.cpp
    meshes_test.cpp
    tiled_test.cpp
  LIBRARIES riposte_map_import nlohmann_json::nlohmann_json ZLIB::ZLIB zstd::libzstd_shared)
add_dependencies(riposte_map_tests riposte)
