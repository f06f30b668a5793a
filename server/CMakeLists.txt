# Makes a library whose users include its headers from this folder.
function(riposte_server_library name)
  add_library(${name} STATIC ${ARGN})
  riposte_target(${name})
  target_compile_definitions(${name} PUBLIC RIPOSTE_VERSION="${PROJECT_VERSION}")
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC riposte::core riposte_common fmt::fmt)
endfunction()

riposte_server_library(riposte_document
  document/fields.cpp
  document/includes.cpp
  document/json.cpp
  document/node.cpp
  document/reading.cpp
  document/shapes.cpp
  document/spelling.cpp
  document/toml.cpp)
target_link_libraries(riposte_document PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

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
  game_file/skills.cpp
  game_file/statuses.cpp)
target_link_libraries(riposte_game_file PUBLIC riposte_document)

riposte_server_library(riposte_log log/log.cpp)
target_link_libraries(riposte_log PRIVATE riposte_document spdlog::spdlog)

riposte_server_library(riposte_journal
  journal/block.cpp
  journal/codec.cpp
  journal/entry.cpp
  journal/file.cpp
  journal/folder.cpp
  journal/journal.cpp
  journal/reader.cpp
  journal/recorder.cpp
  journal/recovery.cpp
  journal/register.cpp
  journal/replay.cpp
  journal/room_writer.cpp
  journal/shelf.cpp
  journal/v1/blocks.cpp)
# The journal is written with the core's encoder.
target_include_directories(riposte_journal PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(riposte_journal
  PUBLIC riposte_game_file riposte_log PRIVATE Boost::headers Threads::Threads zstd::libzstd_shared)

riposte_server_library(riposte_results results/feed.cpp results/message_json.cpp results/result.cpp)
target_link_libraries(riposte_results PUBLIC riposte_journal riposte_proto)

riposte_server_library(riposte_metrics metrics/metrics.cpp metrics/process.cpp)
target_link_libraries(riposte_metrics PUBLIC riposte_proto PRIVATE prometheus-cpp::core)

riposte_server_library(riposte_room
  room/billboard.cpp
  room/budget.cpp
  room/chronicle.cpp
  room/entity_news.cpp
  room/frame.cpp
  room/gallery.cpp
  room/hazard_news.cpp
  room/hello.cpp
  room/input_queue.cpp
  room/lane.cpp
  room/line.cpp
  room/link.cpp
  room/orders.cpp
  room/outbox.cpp
  room/reception.cpp
  room/room.cpp
  room/seating.cpp
  room/session.cpp
  room/viewer.cpp
  room/welcome.cpp)
target_link_libraries(riposte_room PUBLIC riposte_crypto riposte_metrics riposte_results)

riposte_server_library(riposte_control
  control/catalogue.cpp
  control/dossier.cpp
  control/game_desk.cpp
  control/game_items.cpp
  control/inspect.cpp
  control/pages.cpp
  control/read_message.cpp
  control/receipts.cpp
  control/referee_desk.cpp
  control/routes.cpp
  control/specs.cpp)
target_link_libraries(riposte_control PUBLIC riposte_room)

add_custom_command(
  OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${RIPOSTE_PAGE_FOLDER} -DOUTPUT=page.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/viewer/embed.cmake
  DEPENDS viewer/embed.cmake "$<$<BOOL:${RIPOSTE_PAGE}>:${RIPOSTE_PAGE_FOLDER}/arena.js>")
riposte_server_library(riposte_page_files ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
if(RIPOSTE_PAGE)
  add_dependencies(riposte_page_files riposte_page)
endif()

riposte_server_library(riposte_net
  admin/access.cpp
  admin/admin_port.cpp
  admin/live_venue.cpp
  admin/probes.cpp
  admin/stream.cpp
  admin/switchboard.cpp
  agones/agent.cpp
  agones/game_server.cpp
  agones/sidecar.cpp
  net/checkup.cpp
  net/connection.cpp
  net/credentials.cpp
  net/directory.cpp
  net/fanout.cpp
  net/founder.cpp
  net/lane_port.cpp
  net/listener.cpp
  net/lobby.cpp
  net/room_host.cpp
  serve/lifetime.cpp
  serve/ports.cpp
  serve/server.cpp
  serve/view.cpp
  viewer/recording.cpp
  viewer/site.cpp
  viewer/venue.cpp)
target_link_libraries(riposte_net
  PUBLIC riposte_control riposte_review
  PRIVATE riposte_page_files Boost::headers nlohmann_json::nlohmann_json Threads::Threads)

riposte_server_library(riposte_words words/wording.cpp)

riposte_server_library(riposte_scenario
  scenario/expectations.cpp
  scenario/orders.cpp
  scenario/scenario.cpp
  scenario/states.cpp)
target_link_libraries(riposte_scenario PUBLIC riposte_game_file riposte_words)

riposte_server_library(riposte_review
  review/account.cpp
  review/audit.cpp
  review/case.cpp
  review/drawing.cpp
  review/explain.cpp
  review/replay.cpp
  review/rooms.cpp)
target_link_libraries(riposte_review PUBLIC riposte_results riposte_words)

riposte_server_library(riposte_cli cli/judge.cpp cli/test.cpp)
target_link_libraries(riposte_cli PUBLIC riposte_scenario)

add_executable(riposte cli/main.cpp)
riposte_target(riposte)
target_link_libraries(riposte PRIVATE riposte_cli riposte_net riposte_review CLI11::CLI11)
