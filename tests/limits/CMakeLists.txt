# A test just past each limit of docs/limits.md, unless another folder has one.
riposte_tests(riposte_limit_tests LABEL server
  SOURCES
    library_test.cpp
    memory_test.cpp
    room_test.cpp
    world_test.cpp)
add_dependencies(riposte_limit_tests riposte riposte_python_proto)

set(scripts backends clips files games ports requests waits)
# The sanitizers and libfaketime each replace the C library's clock.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  list(APPEND scripts minutes)
endif()
foreach(name IN LISTS scripts)
  add_test(NAME Limits.${name}
    COMMAND /usr/bin/python3 -B -m unittest ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Limits.${name} PROPERTIES LABELS limits TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/backend:${PROJECT_BINARY_DIR}/python;RIPOSTE_BIN=${PROJECT_BINARY_DIR}/bin")
endforeach()
