# A project of your own that links the core.
cmake_minimum_required(VERSION 3.25)
project(Embedded LANGUAGES CXX)

if(RIPOSTE_URL)
  include(FetchContent)
  FetchContent_Declare(riposte GIT_REPOSITORY ${RIPOSTE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(riposte)
else()
  find_package(riposte 0.1 REQUIRED)
endif()

add_executable(first_hit first_hit.cpp)
target_link_libraries(first_hit PRIVATE riposte::core)
