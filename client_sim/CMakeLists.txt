add_library(riposte_sim STATIC
  bot.cpp
  bot_worker.cpp
  capacity.cpp
  chart.cpp
  cheater.cpp
  height_cheats.cpp
  hit_prediction.cpp
  hit_checker.cpp
  latencies.cpp
  map_cache.cpp
  network_simulator.cpp
  objective.cpp
  path_follower.cpp
  plan.cpp
  plan_file.cpp
  prepare.cpp
  report.cpp
  report_html.cpp
  report_json.cpp
  report_text.cpp
  shard.cpp
  tactics.cpp
  tally.cpp
  thresholds.cpp)
riposte_target(riposte_sim)
target_include_directories(riposte_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(riposte_sim
  PUBLIC riposte::client riposte_crypto riposte_config fmt::fmt Boost::headers
  PRIVATE riposte_proto nlohmann_json::nlohmann_json Threads::Threads)

add_executable(riposte-sim main.cpp)
riposte_target(riposte-sim)
target_link_libraries(riposte-sim PRIVATE riposte_sim riposte_proto CLI11::CLI11)
