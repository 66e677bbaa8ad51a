# What `cmake --install` and `cpack` ship. The program finds its catalogs at ../share/fabricsim, so the folders below are
# fixed, and an installed tree can move.
include(CMakePackageConfigHelpers)

# One archive with every folder but the command line, so that users link one library.
set(library_folders core gpu fabric collective graph model workload engine scenario study input report commands api)
list(TRANSFORM library_folders REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE library_objects)
add_library(library STATIC ${library_objects})
set_target_properties(library PROPERTIES OUTPUT_NAME fabricsim LINKER_LANGUAGE CXX)

set(generated ${PROJECT_BINARY_DIR}/package)
add_custom_command(
  OUTPUT ${generated}/completion.bash ${generated}/scenario.schema.json
  COMMAND fabricsim completion --output ${generated}/completion.bash
  COMMAND fabricsim schema --output ${generated}/scenario.schema.json
  DEPENDS fabricsim)
# Everything that is installed, which is what tools/run builds.
add_custom_target(installable ALL DEPENDS library ${generated}/completion.bash ${generated}/scenario.schema.json)

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/fabricsim-config.cmake.in ${generated}/fabricsim-config.cmake
                              INSTALL_DESTINATION lib/cmake/fabricsim NO_SET_AND_CHECK_MACRO
                              NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${generated}/fabricsim-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS fabricsim library RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
install(FILES src/api/fabricsim.hpp DESTINATION include)
install(FILES ${generated}/fabricsim-config.cmake ${generated}/fabricsim-config-version.cmake
        DESTINATION lib/cmake/fabricsim)
install(DIRECTORY topologies workloads DESTINATION share/fabricsim)
install(FILES ${generated}/scenario.schema.json DESTINATION share/fabricsim)
install(FILES ${generated}/completion.bash DESTINATION share/bash-completion/completions RENAME fabricsim)
install(DIRECTORY src/python/fabricsim DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/fabricsim)
install(FILES README.md DESTINATION share/doc/fabricsim OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/fabricsim RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fabricsim project")
set(CPACK_PACKAGE_DESCRIPTION "Predicts collectives, kernels and training steps on PCIe, NVLink and InfiniBand.
Holds the program, its catalogs and examples, a Python package and a static C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, python3-pandas, graphviz, libcsv-dev, libfmt-dev, libpugixml-dev, libsimgrid-dev, libtomlplusplus-dev, libyaml-cpp-dev, zlib1g-dev")
include(CPack)
