# What the programs share. The core uses only the headers that need no library.
add_library(riposte_common STATIC src/address.cpp src/base64.cpp src/descriptors.cpp src/text.cpp)
riposte_target(riposte_common)
target_link_libraries(riposte_common PUBLIC tl::expected PRIVATE fmt::fmt)

add_library(riposte_crypto STATIC
  src/crypto.cpp src/seal.cpp src/secrets.cpp src/tls.cpp src/token.cpp src/token_key.cpp src/websocket.cpp
  src/wrapping.cpp)
riposte_target(riposte_crypto)
target_link_libraries(riposte_crypto
  PUBLIC riposte_common PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL Boost::headers wslay)
