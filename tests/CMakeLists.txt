# Tests and benchmarks may look inside the core.
add_library(riposte_core_internals INTERFACE)
target_include_directories(riposte_core_internals INTERFACE . ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(riposte_core_internals INTERFACE riposte::core)

add_subdirectory(bench)
