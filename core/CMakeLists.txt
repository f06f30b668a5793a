find_package(hwy REQUIRED)
find_package(tl-expected REQUIRED)

add_library(riposte_core STATIC
  src/broadphase/grid.cpp
  src/broadphase/level.cpp
  src/broadphase/pair_tracker.cpp
  src/broadphase/scalar_kernels.cpp
  src/broadphase/simd_kernels.cpp
  src/combat/blows.cpp
  src/combat/casts.cpp
  src/combat/contacts.cpp
  src/combat/life.cpp
  src/combat/reach.cpp
  src/combat/strikes.cpp
  src/combat/swings.cpp
  src/geometry/body.cpp
  src/geometry/check.cpp
  src/geometry/footprint.cpp
  src/geometry/placed_area.cpp
  src/geometry/plane.cpp
  src/movement/movement.cpp
  src/movement/stride.cpp
  src/movement/sweep.cpp
  src/world/accept.cpp
  src/world/check_game.cpp
  src/world/events.cpp
  src/world/history.cpp
  src/world/roster.cpp
  src/world/scene.cpp
  src/world/world.cpp)
add_library(riposte::core ALIAS riposte_core)
riposte_target(riposte_core)
target_include_directories(riposte_core PUBLIC include PRIVATE src)
target_link_libraries(riposte_core PUBLIC tl::expected PRIVATE hwy::hwy)
# Nothing reads errno, and without it a square root is one instruction.
target_compile_options(riposte_core PRIVATE -fno-math-errno)
