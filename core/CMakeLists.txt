find_package(hwy REQUIRED)
find_package(tl-expected REQUIRED)

add_library(riposte_core STATIC
  src/broadphase/grid.cpp
  src/broadphase/level.cpp
  src/broadphase/pair_tracker.cpp
  src/broadphase/scalar_kernels.cpp
  src/broadphase/simd_kernels.cpp
  src/combat/aim.cpp
  src/combat/blows.cpp
  src/combat/casts.cpp
  src/combat/contacts.cpp
  src/combat/damage.cpp
  src/combat/decrees.cpp
  src/combat/effects.cpp
  src/combat/evidence.cpp
  src/combat/gathering.cpp
  src/combat/kit.cpp
  src/combat/life.cpp
  src/combat/projectiles.cpp
  src/combat/pursuit.cpp
  src/combat/statuses.cpp
  src/combat/strikes.cpp
  src/combat/swings.cpp
  src/combat/vision.cpp
  src/combat/zones.cpp
  src/conduct/claimed_hits.cpp
  src/conduct/claimed_moves.cpp
  src/conduct/score.cpp
  src/geometry/body.cpp
  src/geometry/check.cpp
  src/geometry/footprint.cpp
  src/geometry/margin.cpp
  src/geometry/placed_area.cpp
  src/geometry/plane.cpp
  src/map/named_walls.cpp
  src/map/spawning.cpp
  src/map/terrain.cpp
  src/map/wall_index.cpp
  src/movement/movement.cpp
  src/movement/prediction.cpp
  src/movement/solids.cpp
  src/movement/stride.cpp
  src/movement/sweep.cpp
  src/referee/ledger.cpp
  src/referee/referee.cpp
  src/referee/ruling.cpp
  src/referee/trail.cpp
  src/rules/check_archetypes.cpp
  src/rules/check_effects.cpp
  src/rules/check_map.cpp
  src/rules/check_skills.cpp
  src/rules/checker.cpp
  src/rules/numbers.cpp
  src/rules/outline.cpp
  src/rules/timing.cpp
  src/storage/capture.cpp
  src/storage/decoder.cpp
  src/storage/dictionary.cpp
  src/storage/encoder.cpp
  src/storage/referee_record.cpp
  src/storage/restore.cpp
  src/storage/soundness.cpp
  src/storage/v1/convert.cpp
  src/storage/v1/referee.cpp
  src/storage/v1/world.cpp
  src/storage/world_codec.cpp
  src/world/accept.cpp
  src/world/checkpoint.cpp
  src/world/events.cpp
  src/world/history.cpp
  src/world/roster.cpp
  src/world/scene.cpp
  src/world/settings.cpp
  src/world/views.cpp
  src/world/world.cpp)
add_library(riposte::core ALIAS riposte_core)
riposte_target(riposte_core)
set_target_properties(riposte_core PROPERTIES EXPORT_NAME core)
target_include_directories(riposte_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_link_libraries(riposte_core PUBLIC tl::expected PRIVATE hwy::hwy)
# Nothing reads errno, and without it a square root is one instruction.
target_compile_options(riposte_core PRIVATE -fno-math-errno)
# Highway includes it again for each instruction set.
set_source_files_properties(src/broadphase/simd_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
