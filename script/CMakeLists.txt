# Lua, built as C++ so that its errors unwind our frames. Debian names that library lua5.4-c++.
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_library(LUA_ARCHIVE NAMES liblua5.4-c++.a REQUIRED)

set(archive ${CMAKE_CURRENT_BINARY_DIR}/libriposte_lua.a)
add_custom_command(
  OUTPUT ${archive}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${LUA_ARCHIVE} -DOUTPUT=${archive} -DAR=${CMAKE_AR} -DOBJCOPY=${CMAKE_OBJCOPY}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/redirect.cmake
  DEPENDS redirect.cmake ${LUA_ARCHIVE})
add_custom_target(riposte_lua DEPENDS ${archive})

add_library(riposte_script STATIC
  bytecode.cpp
  declarations.cpp
  effects.cpp
  freeze.cpp
  functions.cpp
  library.cpp
  machine.cpp
  objects.cpp
  portable_math.cpp
  program.cpp
  units.cpp
  values.cpp
  vocabulary.cpp)
riposte_target(riposte_script)
add_dependencies(riposte_script riposte_lua)
target_include_directories(riposte_script PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(riposte_script SYSTEM PUBLIC ${LUA_INCLUDE_DIR})
target_link_libraries(riposte_script PUBLIC riposte_config ${archive})
