# What `cmake --install` and CPack put in place: the programs, and apart from them the core library.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/riposte)
install(TARGETS riposte_core EXPORT riposte COMPONENT library)
install(DIRECTORY core/include/ TYPE INCLUDE COMPONENT library)
install(EXPORT riposte NAMESPACE riposte:: FILE riposte-targets.cmake DESTINATION ${config_folder} COMPONENT library)
# Every later release serves a program that was written for an earlier one.
write_basic_package_version_file(riposte-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/riposte-config.cmake ${PROJECT_BINARY_DIR}/riposte-config-version.cmake
  DESTINATION ${config_folder} COMPONENT library)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libriposte-dev RENAME copyright COMPONENT library)

if(NOT RIPOSTE_PROGRAMS)
  return()
endif()

install(TARGETS riposte riposte-sim COMPONENT programs)
# These keep their places in the tree, so that the docs' links to them work.
set(data_folder ${CMAKE_INSTALL_DATADIR}/riposte)
foreach(folder docker/kubernetes docker/monitoring docs examples proto/riposte/v1
    clients/csharp/Runtime clients/csharp/Project~ clients/csharp/Samples~ clients/typescript/src tests/data/client_vectors
    tests/scenarios)
  install(DIRECTORY ${folder}/ DESTINATION ${data_folder}/${folder} COMPONENT programs
    PATTERN __pycache__ EXCLUDE PATTERN generated EXCLUDE REGEX "/python_[a-z]+/riposte$" EXCLUDE)
endforeach()
foreach(file .luacheckrc LICENSE README.md client_sim/launch_day.toml clients/csharp/package.json
    core/include/riposte/referee.hpp core/src/storage/v1/decoder.hpp core/src/storage/world_record.hpp
    schema/riposte.lua schema/riposte.schema.json server/journal/entry.hpp tests/data/four_strikes.toml
    tests/data/level_fight.toml)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION ${data_folder}/${folder} COMPONENT programs)
endforeach()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/riposte RENAME copyright COMPONENT programs)
install(FILES packaging/riposte.service DESTINATION lib/systemd/system COMPONENT programs)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Riposte authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Authoritative combat server")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME riposte)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_EXTRA
  ${PROJECT_SOURCE_DIR}/packaging/postinst ${PROJECT_SOURCE_DIR}/packaging/prerm)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "The server, and its load tester.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libriposte-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS procps) # The unit reloads with its kill.
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libexpected-dev, libhwy-dev")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The simulation alone, as the CMake target riposte::core.")
include(CPack)
