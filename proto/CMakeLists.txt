set(names v1/batch v1/control v1/events v1/game v1/geometry v1/results v1/session v1/snapshot viewer/v1/viewer)
list(TRANSFORM names REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/riposte/\\0.proto" OUTPUT_VARIABLE protos)

set(cpp_dir ${PROJECT_BINARY_DIR}/generated)
list(TRANSFORM names REPLACE ".+" "${cpp_dir}/riposte/\\0.pb.cc" OUTPUT_VARIABLE cpp_sources)
list(TRANSFORM names REPLACE ".+" "${cpp_dir}/riposte/\\0.pb.h" OUTPUT_VARIABLE cpp_headers)
add_custom_command(
  OUTPUT ${cpp_sources} ${cpp_headers}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${cpp_dir}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${cpp_dir} ${protos}
  DEPENDS ${protos})
add_library(riposte_messages STATIC ${cpp_sources})
set_target_properties(riposte_messages PROPERTIES UNITY_BUILD OFF)
target_compile_features(riposte_messages PUBLIC cxx_std_20)
target_include_directories(riposte_messages SYSTEM PUBLIC ${cpp_dir})
target_link_libraries(riposte_messages PUBLIC protobuf::libprotobuf)

add_library(riposte_proto STATIC
  wire/events.cpp wire/framing.cpp wire/geometry.cpp wire/hazards.cpp wire/kit.cpp wire/snapshot.cpp
  wire/snapshot_writer.cpp wire/writer.cpp)
riposte_target(riposte_proto)
target_include_directories(riposte_proto PUBLIC .)
target_link_libraries(riposte_proto PUBLIC riposte::core riposte_messages PRIVATE riposte_text)

# For the Python example's test and type check.
set(python_dir ${PROJECT_BINARY_DIR}/python)
add_custom_command(
  OUTPUT ${python_dir}/riposte/v1/session_pb2.py
  COMMAND ${CMAKE_COMMAND} -E make_directory ${python_dir}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --python_out ${python_dir} --pyi_out ${python_dir} ${protos}
  DEPENDS ${protos})
add_custom_target(riposte_python_proto DEPENDS ${python_dir}/riposte/v1/session_pb2.py)

# All that the linters need to have been built.
add_custom_target(riposte_generated DEPENDS ${cpp_headers} riposte_python_proto)
