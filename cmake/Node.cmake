# Builds the TypeScript library and the arena's page, in the source tree, where npm expects them.
find_program(NPM npm)
if(NPM)
  set(has_npm ON)
endif()
option(RIPOSTE_PAGE "Build the arena's page into the server, with npm" ${has_npm})
if(NOT RIPOSTE_PAGE)
  message(STATUS "Leaving out the arena's page")
  return()
elseif(NOT NPM)
  message(FATAL_ERROR "RIPOSTE_PAGE needs npm")
endif()

set(installed ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Installing npm's packages")

set(RIPOSTE_PAGE_FOLDER ${PROJECT_SOURCE_DIR}/server/arena/page/dist)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS
  clients/typescript/src/*.ts server/arena/page/src/* proto/*.proto)
list(FILTER page_sources EXCLUDE REGEX /generated/)
add_custom_command(
  OUTPUT ${RIPOSTE_PAGE_FOLDER}/arena.js
  COMMAND ${NPM} run build --silent
  DEPENDS ${installed} ${page_sources}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Building the TypeScript library and the arena's page")
add_custom_target(riposte_page DEPENDS ${RIPOSTE_PAGE_FOLDER}/arena.js)
