# Sets SIMGRID_LIBRARY and SIMGRID_INCLUDE_DIR. The solver derives from a class of SimGrid's kernel, which changes with
# its major versions, so one that was never tried is refused here and not by a page of compiler errors.
find_library(SIMGRID_LIBRARY simgrid REQUIRED)
find_path(SIMGRID_INCLUDE_DIR simgrid/version.h REQUIRED)

file(READ ${SIMGRID_INCLUDE_DIR}/simgrid/version.h version_header)
string(REGEX MATCH "SIMGRID_VERSION_MAJOR +([0-9]+).*SIMGRID_VERSION_MINOR +([0-9]+)" _ "${version_header}")
set(simgrid_version ${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
if(NOT (simgrid_version VERSION_GREATER_EQUAL 3.32 AND simgrid_version VERSION_LESS 5))
  message(FATAL_ERROR "The SimGrid in ${SIMGRID_INCLUDE_DIR} is version ${simgrid_version}, and fabricsim needs 3.32 to 4.x. "
                      "Install libsimgrid-dev of Debian 12 or 13, or name another with -DCMAKE_PREFIX_PATH in a new build folder.")
endif()
