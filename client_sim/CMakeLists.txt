add_library(riposte_sim STATIC bad_link.cpp bot.cpp cheater.cpp latencies.cpp report.cpp swarm.cpp tactics.cpp witness.cpp)
riposte_target(riposte_sim)
target_include_directories(riposte_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(riposte_sim
  PUBLIC riposte::client riposte_crypto fmt::fmt Boost::headers
  PRIVATE riposte_proto nlohmann_json::nlohmann_json)

add_executable(riposte-sim main.cpp)
riposte_target(riposte-sim)
target_compile_definitions(riposte-sim PRIVATE RIPOSTE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riposte-sim PRIVATE riposte_sim CLI11::CLI11)
