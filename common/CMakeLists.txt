# What the programs share. The core uses only the headers that need no library.
add_library(riposte_common STATIC src/address.cpp src/base64.cpp src/descriptors.cpp src/text.cpp)
riposte_target(riposte_common)
target_link_libraries(riposte_common PUBLIC tl::expected PRIVATE fmt::fmt)
