# Holds today's programs to what each release stored, and to the programs that were written against it.
function(riposte_library_user name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE riposte::core)
  target_compile_options(${name} PRIVATE -O0)
endfunction()

riposte_library_user(riposte-release-1-library-pinned pinned_library.cpp)

foreach(number 1 2)
  set(release ${PROJECT_SOURCE_DIR}/tests/data/release-${number})
  riposte_library_user(riposte-release-${number}-library ${release}/programs/library.cpp)

  file(GLOB protos ${release}/proto/riposte/v1/*.proto)
  set(messages ${CMAKE_CURRENT_BINARY_DIR}/release-${number})
  add_custom_command(
    OUTPUT ${messages}/riposte/v1/session_pb2.py
    COMMAND ${CMAKE_COMMAND} -E make_directory ${messages}
    COMMAND protobuf::protoc -I ${release}/proto --python_out ${messages} ${protos})
  add_custom_target(riposte_release_${number}_messages ALL DEPENDS ${messages}/riposte/v1/session_pb2.py)

  set(suite Release${number})
  set(own LABEL compat ENVIRONMENT FIXTURES_OF_RELEASE=${number} PROGRAMS ${release}/programs)
  add_test(NAME ${suite}.scenarios COMMAND riposte test ${release}/games)
  riposte_python_test(${suite} review ${own})
  riposte_python_test(${suite} play ${own} MESSAGES ${messages})
  if(number GREATER 1)
    riposte_python_test(${suite} features ${own} MESSAGES ${messages})
  endif()
endforeach()
