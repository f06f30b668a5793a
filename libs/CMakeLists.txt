# What the programs share. The core uses none of it.
add_library(riposte_text STATIC text/base64.cpp text/text.cpp transport/address.cpp transport/descriptors.cpp)
riposte_target(riposte_text)
target_include_directories(riposte_text PUBLIC .)
target_link_libraries(riposte_text PUBLIC tl::expected PRIVATE fmt::fmt)

add_library(riposte_crypto STATIC
  crypto/crypto.cpp
  crypto/seal.cpp
  crypto/secrets.cpp
  crypto/token.cpp
  crypto/token_key.cpp
  transport/tls.cpp
  transport/websocket.cpp
  transport/wrapping.cpp)
riposte_target(riposte_crypto)
target_link_libraries(riposte_crypto
  PUBLIC riposte_text PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL Boost::headers wslay)

add_library(riposte_config STATIC
  config/fields.cpp
  config/includes.cpp
  config/json.cpp
  config/node.cpp
  config/read_file.cpp
  config/reading.cpp
  config/shapes.cpp
  config/spelling.cpp
  config/toml.cpp)
riposte_target(riposte_config)
target_compile_definitions(riposte_config PUBLIC RIPOSTE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riposte_config
  PUBLIC riposte::core riposte_text fmt::fmt PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
