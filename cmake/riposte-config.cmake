include(CMakeFindDependencyMacro)
find_dependency(hwy)
find_dependency(tl-expected)
include(${CMAKE_CURRENT_LIST_DIR}/riposte-targets.cmake)
