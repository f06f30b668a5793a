find_package(benchmark REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

add_executable(riposte-bench
  backend.cpp
  battle.cpp
  callers.cpp
  chases.cpp
  collision.cpp
  countryside.cpp
  detour_paths.cpp
  floor.cpp
  handlers.cpp
  local_server.cpp
  main.cpp
  memory.cpp
  network.cpp
  own_engines.cpp
  paths.cpp
  pile.cpp
  player.cpp
  referee.cpp
  scripts.cpp
  step.cpp
  targets.cpp
  walls.cpp
  workload.cpp)
riposte_target(riposte-bench)
target_include_directories(riposte-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(riposte-bench PRIVATE
  riposte_map_import riposte_net riposte_test_support benchmark::benchmark ${DETOUR_LIBRARY})

# The peers for collision are optional.
find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_INCLUDE_DIR AND CHIPMUNK_LIBRARY)
  target_sources(riposte-bench PRIVATE chipmunk_engine.cpp)
  target_compile_definitions(riposte-bench PRIVATE RIPOSTE_WITH_CHIPMUNK)
  target_include_directories(riposte-bench SYSTEM PRIVATE ${CHIPMUNK_INCLUDE_DIR})
  target_link_libraries(riposte-bench PRIVATE ${CHIPMUNK_LIBRARY})
endif()

find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
  # conda-forge's Jolt is a Distribution build, and aborts if its user's defines differ. Its target
  # would add those of our own build type, so they are filtered out.
  get_target_property(jolt_defines Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER jolt_defines EXCLUDE REGEX "[<>]")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_defines};NDEBUG")

  # Apart, so that its AVX2 flags reach no other file.
  add_library(riposte_bench_jolt STATIC jolt_engine.cpp)
  riposte_target(riposte_bench_jolt)
  target_link_libraries(riposte_bench_jolt PRIVATE riposte_core_internals Jolt::Jolt)
  target_compile_definitions(riposte-bench PRIVATE RIPOSTE_WITH_JOLT)
  target_link_libraries(riposte-bench PRIVATE riposte_bench_jolt)
endif()
