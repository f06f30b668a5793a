# Holds today's programs to what release 1 stored, and to the programs that were written against it.
set(release ${PROJECT_SOURCE_DIR}/tests/data/release-1)

add_executable(riposte-release-1-library ${release}/programs/library.cpp)
add_executable(riposte-release-1-library-pinned pinned_library.cpp)
foreach(program riposte-release-1-library riposte-release-1-library-pinned)
  target_link_libraries(${program} PRIVATE riposte::core)
  target_compile_options(${program} PRIVATE -O0)
endforeach()

file(GLOB protos ${release}/proto/riposte/v1/*.proto)
set(messages ${CMAKE_CURRENT_BINARY_DIR}/release-1)
add_custom_command(
  OUTPUT ${messages}/riposte/v1/session_pb2.py
  COMMAND ${CMAKE_COMMAND} -E make_directory ${messages}
  COMMAND protobuf::protoc -I ${release}/proto --python_out ${messages} ${protos})
add_custom_target(riposte_release_1_messages ALL DEPENDS ${messages}/riposte/v1/session_pb2.py)

add_test(NAME Release1.scenarios COMMAND riposte test ${release}/games)
riposte_python_test(Release1 review LABEL compat)
riposte_python_test(Release1 play LABEL compat MESSAGES ${messages})
