find_package(GTest REQUIRED CONFIG)
find_package(hwy REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests and benchmarks may look inside the core.
add_library(riposte_core_internals INTERFACE)
target_include_directories(riposte_core_internals INTERFACE . ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(riposte_core_internals INTERFACE riposte::core)

# Test code is not worth the optimizer's time. What it tests is built as it ships.
function(riposte_test_code target)
  riposte_target(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

add_library(riposte_test_support STATIC
  support/arena.cpp
  support/files.cpp
  support/grid_map.cpp
  support/journaled_room.cpp
  support/printing.cpp
  support/process.cpp
  support/random_messages.cpp
  support/raw_client.cpp
  support/test_journal.cpp
  support/test_room.cpp
  support/yard.cpp)
riposte_test_code(riposte_test_support)
target_compile_definitions(riposte_test_support PRIVATE
  RIPOSTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  RIPOSTE_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(riposte_test_support PUBLIC
  riposte_core_internals riposte_control riposte::client GTest::gmock_main)

function(riposte_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  riposte_test_code(${name})
  target_link_libraries(${name} PRIVATE riposte_test_support ${arg_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${arg_LABEL} TIMEOUT 300)
endfunction()

# Runs NAME_test.py of the current folder or of backend/, with today's messages or those in MESSAGES.
function(riposte_python_test suite name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "LABEL;MESSAGES;PROGRAMS;ENVIRONMENT" "")
  if(NOT arg_PROGRAMS)
    set(arg_PROGRAMS ${PROJECT_SOURCE_DIR}/examples/world)
  endif()
  if(NOT arg_MESSAGES)
    set(arg_MESSAGES ${PROJECT_BINARY_DIR}/python)
  endif()
  # Debian's own Python is the one that has Debian's modules.
  add_test(NAME ${suite}.${name}
    COMMAND /usr/bin/python3 -B -m unittest ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite}.${name} PROPERTIES LABELS ${arg_LABEL} TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/backend:${arg_PROGRAMS}:${arg_MESSAGES};RIPOSTE_BIN=${PROJECT_BINARY_DIR}/bin;${arg_ENVIRONMENT}")
endfunction()

riposte_tests(riposte_core_tests LABEL core
  SOURCES
    core/brawl_test.cpp
    core/broadphase_test.cpp
    core/casts_test.cpp
    core/characters_test.cpp
    core/colliders_test.cpp
    core/conduct_test.cpp
    core/corrections_test.cpp
    core/damage_test.cpp
    core/evidence_test.cpp
    core/geometry_test.cpp
    core/ground_brawl_test.cpp
    core/map_index_test.cpp
    core/patch_test.cpp
    core/paths_test.cpp
    core/pile_test.cpp
    core/referee_test.cpp
    core/rewind_test.cpp
    core/sight_test.cpp
    core/state_test.cpp
    core/storage_test.cpp
    core/terrain_test.cpp
    core/world_test.cpp
  LIBRARIES hwy::hwy rapidcheck)

riposte_tests(riposte_server_tests LABEL server
  SOURCES
    client_sim/bot_test.cpp
    client_sim/cheat_test.cpp
    client_sim/claimed_height_test.cpp
    client_sim/lag_test.cpp
    client_sim/level_test.cpp
    client_sim/plan_test.cpp
    client_sim/report_test.cpp
    clients/ground_test.cpp
    clients/ground_vectors_test.cpp
    clients/sight_vectors_test.cpp
    clients/vectors_test.cpp
    libs/base64_test.cpp
    libs/seal_test.cpp
    compat/fixtures_test.cpp
    proto/wire_test.cpp
    script/match_test.cpp
    script/reference_test.cpp
    script/sandbox_test.cpp
    server/abilities_room_test.cpp
    server/batch_test.cpp
    server/crowd_test.cpp
    server/delta_test.cpp
    server/game_file_test.cpp
    server/ground_room_test.cpp
    server/interest_test.cpp
    server/journal_test.cpp
    server/judge_test.cpp
    server/lane_test.cpp
    server/message_test.cpp
    server/path_test.cpp
    server/reference_test.cpp
    server/relations_room_test.cpp
    server/restart_test.cpp
    server/resume_test.cpp
    server/room_test.cpp
    server/round_trip_test.cpp
    server/scenario_test.cpp
    server/secrecy_test.cpp
    server/simulation_test.cpp
  LIBRARIES hwy::hwy riposte_cli riposte_sim nlohmann_json::nlohmann_json)

riposte_tests(riposte_integration_tests LABEL threaded
  SOURCES
    integration/commands_test.cpp
    integration/explain_test.cpp
    integration/failure_test.cpp
    integration/hosting_test.cpp
    integration/review_test.cpp
    integration/serve_test.cpp
    integration/sockets_test.cpp
  LIBRARIES riposte_net nlohmann_json::nlohmann_json)
add_dependencies(riposte_integration_tests riposte riposte-sim riposte_python_proto)

add_subdirectory(compat)
add_subdirectory(fuzz)
add_subdirectory(limits)
add_subdirectory(maps)

# So that it is linted. The test of installing runs it.
add_library(riposte_embedded_example OBJECT ${PROJECT_SOURCE_DIR}/examples/embedded/first_hit.cpp)
riposte_test_code(riposte_embedded_example)
target_link_libraries(riposte_embedded_example PRIVATE riposte::core)

add_test(NAME Scenarios.Examples COMMAND riposte test examples WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME Scenarios.Rules COMMAND riposte test tests/scenarios WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME Scenarios.Release1 COMMAND riposte test tests/data/release-1/games
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME Schema.FitsTheReferenceAndTheExamples
  COMMAND /usr/bin/python3 -B tests/schema_test.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

foreach(name agones case control docs failure fanout ground hand_off lane linger match operate parcels patch recovery
    referee room_move scripts sim tls tokens websocket world)
  riposte_python_test(Backend ${name} LABEL threaded)
endforeach()
# Another project cannot link a core that was built with sanitizers.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  riposte_python_test(Backend install LABEL install)
endif()

if(RIPOSTE_PAGE)
  riposte_python_test(Backend viewer LABEL threaded)
  find_program(NODE node REQUIRED)
  foreach(name ground server vectors)
    add_test(NAME TypeScript.${name}
      COMMAND ${NODE} --test tests/typescript/${name}.test.js WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(TypeScript.${name} PROPERTIES LABELS typescript TIMEOUT 600
      ENVIRONMENT RIPOSTE_BIN=${PROJECT_BINARY_DIR}/bin)
  endforeach()
endif()

if(RIPOSTE_BENCHMARKS)
  add_subdirectory(bench)
endif()
