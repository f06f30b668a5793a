find_package(hwy REQUIRED)
find_package(tl-expected REQUIRED)

add_library(riposte_core STATIC
  src/broadphase/grid.cpp
  src/broadphase/level.cpp
  src/broadphase/pair_search.cpp
  src/broadphase/pair_tracker.cpp
  src/broadphase/point_tree.cpp
  src/broadphase/scalar_kernels.cpp
  src/broadphase/simd_kernels.cpp
  src/geometry/body.cpp
  src/geometry/check.cpp
  src/geometry/footprint.cpp
  src/geometry/margin.cpp
  src/geometry/placed_area.cpp
  src/geometry/plane.cpp
  src/geometry/space.cpp
  src/geometry/stride.cpp
  src/geometry/sweep.cpp
  src/referee/referee.cpp
  src/referee/ruling.cpp
  src/referee/sweep.cpp
  src/referee/track.cpp
  src/referee/track_index.cpp
  src/rules/brush_index.cpp
  src/rules/check_archetypes.cpp
  src/rules/check_effects.cpp
  src/rules/check_map.cpp
  src/rules/check_skills.cpp
  src/rules/checker.cpp
  src/rules/numbers.cpp
  src/rules/outline.cpp
  src/rules/rules.cpp
  src/rules/skill_plan.cpp
  src/rules/timing.cpp
  src/rules/warnings.cpp
  src/state/assist_log.cpp
  src/state/entities.cpp
  src/state/entity_table.cpp
  src/state/grid_input.cpp
  src/state/history.cpp
  src/state/pose_history.cpp
  src/state/relations.cpp
  src/state/rewind_view.cpp
  src/storage/capture.cpp
  src/storage/character_record.cpp
  src/storage/decoder.cpp
  src/storage/dictionary.cpp
  src/storage/encoder.cpp
  src/storage/map_file.cpp
  src/storage/migration.cpp
  src/storage/referee_record.cpp
  src/storage/restore.cpp
  src/storage/soundness.cpp
  src/storage/state_hash.cpp
  src/storage/v1/convert.cpp
  src/storage/v1/referee.cpp
  src/storage/v1/world.cpp
  src/storage/world_codec.cpp
  src/systems/ai/attack_orders.cpp
  src/systems/ai/chase.cpp
  src/systems/ai/compulsion.cpp
  src/systems/ai/enemy_search.cpp
  src/systems/ai/marches.cpp
  src/systems/ai/npcs.cpp
  src/systems/ai/threat.cpp
  src/systems/anticheat/claimed_heights.cpp
  src/systems/anticheat/claimed_hits.cpp
  src/systems/anticheat/claimed_moves.cpp
  src/systems/anticheat/score.cpp
  src/systems/casts/aim.cpp
  src/systems/casts/blockers.cpp
  src/systems/casts/casts.cpp
  src/systems/casts/channels.cpp
  src/systems/casts/kit.cpp
  src/systems/casts/skill_bar.cpp
  src/systems/clock.cpp
  src/systems/commands/commands.cpp
  src/systems/commands/direct_hits.cpp
  src/systems/commands/relations.cpp
  src/systems/hits/damage.cpp
  src/systems/hits/dashes.cpp
  src/systems/hits/effects.cpp
  src/systems/hits/evidence.cpp
  src/systems/hits/hit_budget.cpp
  src/systems/hits/hit_collector.cpp
  src/systems/hits/projectiles.cpp
  src/systems/hits/rounds.cpp
  src/systems/hits/search_budget.cpp
  src/systems/hits/strikes.cpp
  src/systems/hits/swings.cpp
  src/systems/hits/victim_search.cpp
  src/systems/hits/zones.cpp
  src/systems/movement/contacts.cpp
  src/systems/movement/journeys.cpp
  src/systems/movement/leaps.cpp
  src/systems/movement/motion.cpp
  src/systems/movement/movement.cpp
  src/systems/movement/mover.cpp
  src/systems/movement/pushes.cpp
  src/systems/movement/solids.cpp
  src/systems/movement/stride_kernels.cpp
  src/systems/scripts/hit_hooks.cpp
  src/systems/scripts/hooks.cpp
  src/systems/scripts/host.cpp
  src/systems/scripts/reader.cpp
  src/systems/scripts/requests.cpp
  src/systems/scripts/scripts.cpp
  src/systems/spawns/life.cpp
  src/systems/spawns/spawn_points.cpp
  src/systems/spawns/spawning.cpp
  src/systems/spawns/summons.cpp
  src/systems/statuses/attributes.cpp
  src/systems/statuses/statuses.cpp
  src/systems/vision/range_kernels.cpp
  src/systems/vision/shared_vision.cpp
  src/systems/vision/targeting.cpp
  src/systems/vision/vision.cpp
  src/terrain/cell_grid.cpp
  src/terrain/distance_field.cpp
  src/terrain/floor_index.cpp
  src/terrain/grid_layout.cpp
  src/terrain/locomotion.cpp
  src/terrain/map_index.cpp
  src/terrain/named_wall_index.cpp
  src/terrain/named_walls.cpp
  src/terrain/paths/corner_graph.cpp
  src/terrain/paths/corner_search.cpp
  src/terrain/paths/flight.cpp
  src/terrain/paths/landmarks.cpp
  src/terrain/paths/nav_mesh.cpp
  src/terrain/paths/navigator.cpp
  src/terrain/paths/path_search.cpp
  src/terrain/prediction.cpp
  src/terrain/solid_index.cpp
  src/terrain/terrain.cpp
  src/terrain/wall_history.cpp
  src/terrain/wall_index.cpp
  src/world/characters.cpp
  src/world/checkpoint.cpp
  src/world/events.cpp
  src/world/patch.cpp
  src/world/publication.cpp
  src/world/queries.cpp
  src/world/views.cpp
  src/world/world.cpp)
add_library(riposte::core ALIAS riposte_core)
riposte_target(riposte_core)
set_target_properties(riposte_core PROPERTIES EXPORT_NAME core)
# A unity build takes it whole, so that one phase can be inlined into another.
set_target_properties(riposte_core PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# In so large a unit, GCC would use up its allowance for inlining before it came to the hot loops.
target_compile_options(riposte_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=100>)
target_include_directories(riposte_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(riposte_core PUBLIC tl::expected PRIVATE hwy::hwy)
# Nothing reads errno, and without it a square root is one instruction.
target_compile_options(riposte_core PRIVATE -fno-math-errno)
# GCC would clear or copy a struct of 80 bytes, such as an event, with a slow `rep` instruction.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(strategy vector_loop:256:noalign,libcall:-1:noalign)
  target_compile_options(riposte_core PRIVATE -mmemset-strategy=${strategy} -mmemcpy-strategy=${strategy})
endif()
# Highway includes these again for each instruction set.
set_source_files_properties(src/broadphase/simd_kernels.cpp src/systems/movement/stride_kernels.cpp
  src/systems/vision/range_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
