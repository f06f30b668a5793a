add_library(riposte_client STATIC
  src/baseline.cpp
  src/connection.cpp
  src/game_info.cpp
  src/inputs.cpp
  src/lane.cpp
  src/map_download.cpp
  src/playback.cpp
  src/predictor.cpp
  src/replica.cpp
  src/session.cpp
  src/socket.cpp)
add_library(riposte::client ALIAS riposte_client)
riposte_target(riposte_client)
target_include_directories(riposte_client PUBLIC include PRIVATE src)
target_link_libraries(riposte_client
  PUBLIC riposte::core
  PRIVATE riposte_crypto riposte_proto Boost::headers Threads::Threads)
