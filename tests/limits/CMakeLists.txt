# A test just past each limit of docs/limits.md, unless another folder has one.
riposte_tests(riposte_limit_tests LABEL server
  SOURCES
    library_test.cpp
    memory_test.cpp
    room_test.cpp
    world_test.cpp)
add_dependencies(riposte_limit_tests riposte riposte_python_proto)

set(scripts backends clips files games ports requests waits)
# The sanitizers replace the clock that libfaketime does, and the `operator new` that counts memory.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  list(APPEND scripts budgets minutes)
endif()
foreach(name IN LISTS scripts)
  riposte_python_test(Limits ${name} LABEL limits)
endforeach()
