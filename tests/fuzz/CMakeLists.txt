add_library(riposte_fuzz_targets STATIC
  backend_targets.cpp file_targets.cpp map_targets.cpp parcel_targets.cpp player_targets.cpp script_targets.cpp targets.cpp)
riposte_test_code(riposte_fuzz_targets)
target_link_libraries(riposte_fuzz_targets
  PUBLIC riposte_test_support PRIVATE riposte_cli riposte_review nlohmann_json::nlohmann_json)

riposte_tests(riposte_fuzz_tests LABEL fuzz SOURCES findings_test.cpp LIBRARIES riposte_fuzz_targets)

# Other builds only compile it, so that it is linted and stays in step.
add_library(riposte_fuzz_main OBJECT main.cpp)
riposte_test_code(riposte_fuzz_main)
target_link_libraries(riposte_fuzz_main PUBLIC riposte_fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(riposte-fuzz $<TARGET_OBJECTS:riposte_fuzz_main>)
  target_link_libraries(riposte-fuzz PRIVATE riposte_fuzz_targets -fsanitize=fuzzer)
endif()
