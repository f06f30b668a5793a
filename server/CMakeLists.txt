find_package(hwy REQUIRED)

# Makes a library whose users include its headers from this folder.
function(riposte_server_library name)
  add_library(${name} STATIC ${ARGN})
  riposte_target(${name})
  target_compile_definitions(${name} PUBLIC RIPOSTE_VERSION="${PROJECT_VERSION}")
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC riposte::core riposte_text fmt::fmt)
endfunction()

set(arena_file ${PROJECT_SOURCE_DIR}/examples/arena/game.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arena_file})
file(READ ${arena_file} arena)
configure_file(game_file/default_arena.cpp.in default_arena.cpp @ONLY)
riposte_server_library(riposte_game_file
  ${CMAKE_CURRENT_BINARY_DIR}/default_arena.cpp
  game_file/archetypes.cpp
  game_file/conduct.cpp
  game_file/deliveries.cpp
  game_file/effects.cpp
  game_file/formulas.cpp
  game_file/game_file.cpp
  game_file/map.cpp
  game_file/names.cpp
  game_file/scripts.cpp
  game_file/skills.cpp
  game_file/statuses.cpp)
target_link_libraries(riposte_game_file PUBLIC riposte_config riposte_script)

riposte_server_library(riposte_log ops/log.cpp)
target_link_libraries(riposte_log PRIVATE riposte_config spdlog::spdlog)

riposte_server_library(riposte_journal
  journal/block.cpp
  journal/character_table.cpp
  journal/codec.cpp
  journal/entry.cpp
  journal/excerpt.cpp
  journal/file.cpp
  journal/folder.cpp
  journal/journal.cpp
  journal/moved_room.cpp
  journal/parcel.cpp
  journal/reader.cpp
  journal/recorder.cpp
  journal/recovery.cpp
  journal/replay.cpp
  journal/retention.cpp
  journal/rollback.cpp
  journal/room_metadata.cpp
  journal/room_writer.cpp
  journal/v1/blocks.cpp)
target_link_libraries(riposte_journal
  PUBLIC riposte_game_file riposte_log PRIVATE Boost::headers Threads::Threads zstd::libzstd_shared)

riposte_server_library(riposte_results results/feed.cpp results/message_json.cpp results/parcels.cpp
  results/result.cpp results/script_values.cpp)
target_link_libraries(riposte_results PUBLIC riposte_journal riposte_proto)

riposte_server_library(riposte_metrics ops/metrics.cpp ops/process.cpp)
target_link_libraries(riposte_metrics PUBLIC riposte_proto PRIVATE prometheus-cpp::core)

riposte_server_library(riposte_room
  replication/baselines.cpp
  replication/budget.cpp
  replication/comparison.cpp
  replication/entity_delta.cpp
  replication/event_filter.cpp
  replication/event_index.cpp
  replication/hazard_delta.cpp
  replication/interest.cpp
  replication/neighbours.cpp
  replication/pose_ring.cpp
  replication/property_store.cpp
  replication/replicator.cpp
  replication/row_kernels.cpp
  replication/tick_snapshot.cpp
  results/room_log.cpp
  room/room.cpp
  session/admission.cpp
  session/characters.cpp
  session/client_connection.cpp
  session/departures.cpp
  session/disconnection.cpp
  session/features.cpp
  session/hello.cpp
  session/input_commands.cpp
  session/input_queue.cpp
  session/lane.cpp
  session/message_log.cpp
  session/outbox.cpp
  session/session.cpp
  session/session_inputs.cpp
  session/session_outputs.cpp
  session/session_table.cpp
  session/spectators.cpp
  session/transport.cpp
  session/update_order.cpp
  session/update_sessions.cpp
  session/waiting_clients.cpp
  session/welcome.cpp)
target_link_libraries(riposte_room PUBLIC riposte_crypto riposte_metrics riposte_results PRIVATE hwy::hwy)
# Nothing reads errno, and without it a square root is one instruction.
target_compile_options(riposte_room PRIVATE -fno-math-errno)
# Highway includes it again for each instruction set.
set_source_files_properties(replication/row_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

riposte_server_library(riposte_control
  control/action_fields.cpp
  control/actions.cpp
  control/game_controller.cpp
  control/game_items.cpp
  control/inspect.cpp
  control/pages.cpp
  control/parcel_items.cpp
  control/read_message.cpp
  control/receipts.cpp
  control/referee_controller.cpp
  control/room_info.cpp
  control/routes.cpp
  control/request_reader.cpp
  hosting/room_index.cpp)
target_link_libraries(riposte_control PUBLIC riposte_room)

add_custom_command(
  OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${RIPOSTE_PAGE_FOLDER} -DOUTPUT=page.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/arena/embed.cmake
  DEPENDS arena/embed.cmake "$<$<BOOL:${RIPOSTE_PAGE}>:${RIPOSTE_PAGE_FOLDER}/arena.js>")
riposte_server_library(riposte_page_files ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
if(RIPOSTE_PAGE)
  add_dependencies(riposte_page_files riposte_page)
endif()

riposte_server_library(riposte_net
  admin/access.cpp
  admin/admin_port.cpp
  admin/live_rooms.cpp
  admin/probes.cpp
  admin/request_router.cpp
  admin/stream.cpp
  app/game_watcher.cpp
  app/lifetime.cpp
  app/server.cpp
  app/view.cpp
  arena/cases.cpp
  arena/evidence.cpp
  arena/recording.cpp
  arena/room_source.cpp
  arena/site.cpp
  hosting/directory.cpp
  hosting/failure.cpp
  hosting/fanout.cpp
  hosting/health.cpp
  hosting/lobby.cpp
  hosting/recovery_marker.cpp
  hosting/player_sockets.cpp
  hosting/room_factory.cpp
  hosting/room_host.cpp
  net/connection.cpp
  net/credentials.cpp
  net/datagram_batch.cpp
  net/lane_port.cpp
  net/listener.cpp
  net/ports.cpp
  net/stream_poller.cpp
  agones/agent.cpp
  agones/game_server.cpp
  agones/sidecar.cpp)
target_link_libraries(riposte_net
  PUBLIC riposte_control riposte_review
  PRIVATE riposte_page_files Boost::headers nlohmann_json::nlohmann_json Threads::Threads)

riposte_server_library(riposte_words tools/wording.cpp)

riposte_server_library(riposte_scenario
  tools/scenario/commentary.cpp
  tools/scenario/expectations.cpp
  tools/scenario/orders.cpp
  tools/scenario/context.cpp
  tools/scenario/scenario.cpp
  tools/scenario/states.cpp)
target_link_libraries(riposte_scenario PUBLIC riposte_control riposte_game_file riposte_words)

riposte_server_library(riposte_review
  tools/review/account.cpp
  tools/review/audit.cpp
  tools/review/case.cpp
  tools/review/case_charts.cpp
  tools/review/case_file.cpp
  tools/review/drawing.cpp
  tools/review/explain.cpp
  tools/review/explanation.cpp
  tools/review/fault_reporter.cpp
  tools/review/findings.cpp
  tools/review/ground_drawing.cpp
  tools/review/heights.cpp
  tools/review/offences.cpp
  tools/review/outline.cpp
  tools/review/picture.cpp
  tools/review/players.cpp
  tools/review/replay.cpp
  tools/review/resume.cpp
  tools/review/rooms.cpp
  tools/review/ruling_sheet.cpp
  tools/review/side_view.cpp
  tools/review/svg.cpp
  tools/review/unpacked_case.cpp
  tools/review/violation_scene.cpp
  tools/review/violation_sheet.cpp)
target_link_libraries(riposte_review PUBLIC riposte_results riposte_words)

riposte_server_library(riposte_cli tools/json_lines.cpp tools/judge.cpp tools/path.cpp tools/test.cpp)
target_link_libraries(riposte_cli PUBLIC riposte_scenario)

add_subdirectory(tools/map)

add_executable(riposte app/main.cpp)
riposte_target(riposte)
# The sanitizers have an `operator new` of their own.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_sources(riposte PRIVATE app/allocation.cpp)
  set_source_files_properties(app/allocation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(riposte PRIVATE riposte_cli riposte_map_import riposte_net riposte_review CLI11::CLI11)
